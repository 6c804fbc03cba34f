// Times a window from a click or key to the frame that shows its result.

/** Runs in the page. A target is a selector, and a text that the element must have. */
function install() {
  const all = ([selector, text = '']) =>
    [...document.querySelectorAll(selector)].filter((each) => each.textContent.includes(text) && each.checkVisibility())
  const frame = () => new Promise(requestAnimationFrame)
  async function until(isThere, what) {
    const giveUpAt = performance.now() + 15_000
    do {
      if (performance.now() > giveUpAt) throw new Error(`No ${what} in: ${document.body.textContent.slice(-600)}`)
      await frame()
    } while (!isThere())
    await new Promise((resolve) => setTimeout(resolve))
    return performance.now()
  }
  let timing = Promise.resolve([])
  window.stopwatch = {
    async placeOf(target) {
      await until(() => all(target).length > 0, target)
      all(target)[0].scrollIntoView({ block: 'nearest' })
      // Lets menus finish opening, and the work of the last step end.
      await new Promise((resolve) => setTimeout(resolve, 150))
      const { x, y, width, height } = all(target)[0].getBoundingClientRect()
      return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) }
    },
    /** Each stage is a list of targets, and is reached once one of them has an element that is not there now. */
    arm(stages) {
      const old = new Set(stages.flat().flatMap(all))
      const reached = (targets) => until(() => targets.flatMap(all).some((each) => !old.has(each)), targets)
      const input = new Promise((resolve) => {
        for (const type of ['pointerdown', 'beforeinput'])
          addEventListener(type, resolve, { capture: true, once: true })
      })
      timing = input.then(async ({ timeStamp }) => (await Promise.all(stages.map(reached))).map((at) => at - timeStamp))
    },
    read: () => timing,
    /** Gives the times between frames, going up and down by this much in each. */
    async scroll(selector, stepPx, frames) {
      let scroller = document.querySelector(selector)
      while (scroller.scrollHeight < scroller.clientHeight + 4 * stepPx) scroller = scroller.parentElement
      const times = [await frame()]
      for (let step = stepPx; times.length <= frames; times.push(await frame())) {
        const from = scroller.scrollTop
        scroller.scrollTop += step
        if (scroller.scrollTop === from) step = -step
      }
      return times.slice(1).map((at, index) => at - times[index])
    },
  }
}

export async function stopwatchOn(window) {
  await window.inPage(install)
  const call = (name, ...values) => window.inPage((name, values) => stopwatch[name](...values), name, values)
  async function time(stages, act) {
    await call('arm', stages)
    await act()
    return call('read')
  }
  async function click(target, ...stages) {
    const place = await call('placeOf', target)
    return time(stages, () => window.call('click', place))
  }
  return {
    click,
    async choose(label, option, ...stages) {
      await click([`[role=combobox][aria-label="${label}"]`])
      return click(['[data-open] [role=option]', option], ...stages)
    },
    /** Replaces a field's text at one stroke, so the time is that from the last key. */
    async enter(selector, text, ...stages) {
      await click([selector])
      await window.inPage(() => document.activeElement.select())
      const edit = text ? `page.insertText(${JSON.stringify(text)})` : 'page.delete()'
      return time(stages, () => window.call('inMain', edit))
    },
    scroll: (selector) => call('scroll', selector, 100, 120),
  }
}
