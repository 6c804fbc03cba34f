import { existsSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { openSwitchboard } from '../rig/window.ts'
import { commandOn, prepare } from './command.ts'

const PATIENCE_MS = 30_000

export const labelled = (label, within = '') => `[aria-label="${label}"] ${within}`

/** Runs in the page. Waits for the frame that shows a match with that text, and uses it. */
async function reach(selector, text, how, patienceMs) {
  const giveUpAt = Date.now() + patienceMs
  const find = () => [...document.querySelectorAll(selector)].findLast((each) => each.textContent.includes(text))
  while (!find() || (how && find().disabled)) {
    if (Date.now() > giveUpAt) return `No ${selector} has "${text}" in: ${document.body.textContent.slice(-600)}`
    await new Promise(requestAnimationFrame)
  }
  if (how === 'click') find().click()
  if (how === 'focus') find().focus()
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))
}

/** The window on a job's team, after so many turns of its conversation. */
export async function windowOn(job, turns = 0) {
  const command = commandOn(job)
  await prepare(command, job, turns)
  const window = await openSwitchboard(command)
  const inMain = (code, value) => window.call('inMain', `return (${code})(electron, page, ${JSON.stringify(value)})`)
  const use =
    (how) =>
    async (selector, text = '') => {
      const fault = await window.inPage(reach, selector, text, how, PATIENCE_MS)
      if (fault) throw new Error(fault)
    }
  const app = {
    ...command,
    shows: use(''),
    click: use('click'),
    focus: use('focus'),
    press: (text) => app.click('button, [role=menuitem], [role=tab]', text),
    async key(keyCode) {
      await inMain((_, page, keyCode) => {
        for (const type of ['keyDown', 'keyUp']) page.sendInputEvent({ type, keyCode })
      }, keyCode)
      await app.shows('body')
    },
    type: (text) => inMain((_, page, text) => page.insertText(text), text),
    async ask(prompt) {
      await app.focus(labelled('Prompt'))
      await app.type(prompt)
      await app.key('Enter')
    },
    answers: (text) => app.shows(labelled('Answer'), text),
    /** The system's dialogs and downloads all choose this file. */
    choose: (path) =>
      inMain(({ dialog }, page, filePath) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] })
        dialog.showSaveDialog = async () => ({ canceled: false, filePath })
        page.session.once('will-download', (_, item) => item.setSavePath(filePath))
      }, path),
    upload: (selector, path) =>
      inMain(
        async (_, { debugger: tools }, [selector, path]) => {
          tools.attach()
          const { root } = await tools.sendCommand('DOM.getDocument')
          const { nodeId } = await tools.sendCommand('DOM.querySelector', { nodeId: root.nodeId, selector })
          await tools.sendCommand('DOM.setFileInputFiles', { nodeId, files: [path] })
          tools.detach()
        },
        [selector, path],
      ),
    async [Symbol.asyncDispose]() {
      await window[Symbol.asyncDispose]()
      command[Symbol.dispose]()
    },
  }
  return app
}

/** Gives a file's text once it passes the test. */
export async function written(path, isRight) {
  for (const giveUpAt = Date.now() + PATIENCE_MS; Date.now() < giveUpAt; await sleep(10)) {
    const text = existsSync(path) ? readFileSync(path, 'utf8') : ''
    if (isRight(text)) return text
  }
  throw new Error(`${path} never became what it should.`)
}
