const FRAME_MS = 20

const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)]

/** Runs in the page. Notes each frame, and how old each new word of the answer is once its frame has been painted. */
function watchFrames() {
  const seen = { gapsMs: [], agesMs: [], watching: true }
  window.seen = seen
  let [lastAt, lastText] = [0, '']
  requestAnimationFrame(function onFrame(at) {
    if (lastAt) seen.gapsMs.push(at - lastAt)
    lastAt = at
    if (seen.watching) requestAnimationFrame(onFrame)
    setTimeout(() => {
      const text = document.querySelector('[aria-label="Answer"] p')?.textContent ?? ''
      // When the panel turns to another speaker, that one's earlier words are no news.
      const words = lastText && text.startsWith(lastText) ? text.slice(lastText.length).match(/\d{13}/g) : null
      for (const sentAt of words ?? []) seen.agesMs.push(Date.now() - sentAt)
      lastText = text
    })
  })
}

export async function measureFrames(window, act) {
  await window.inPage(watchFrames)
  await window.call('watchLoop')
  const from = Date.now()
  await act()
  const to = Date.now()
  const loopMs = await window.call('loopDelayMs')
  const { gapsMs, agesMs } = await window.inPage(() => Object.assign(window.seen, { watching: false }))
  return {
    from,
    to,
    loopMs,
    fps: (gapsMs.length * 1000) / gapsMs.reduce((sum, ms) => sum + ms, 0),
    smoothPercent: (100 * gapsMs.filter((ms) => ms <= FRAME_MS).length) / gapsMs.length,
    onScreenMs: percentile(agesMs, 0.95),
  }
}
