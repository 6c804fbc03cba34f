// Electron's entry in a benchmark. It starts the program that BENCH_ENTRY names, and then plays the user at its window.
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { app } from 'electron'

const MOVES_A_SECOND = 60
const KEYS_A_SECOND = 10
const LOOP_TICK_MS = 4

const opened = new Promise((resolve) =>
  app.once('browser-window-created', (_, { webContents }) => webContents.once('dom-ready', () => resolve(webContents))),
)

async function repeat(timesASecond, seconds, act) {
  const start = performance.now()
  for (let n = 0; n < timesASecond * seconds; n++) {
    act(n)
    await sleep(Math.max(0, start + ((n + 1) * 1000) / timesASecond - performance.now()))
  }
}

const loop = monitorEventLoopDelay({ resolution: LOOP_TICK_MS })
const methods = {
  inPage: (page, code) => page.mainFrame.executeJavaScript(code),
  click(page, place) {
    for (const type of ['mouseDown', 'mouseUp']) page.sendInputEvent({ type, ...place, button: 'left', clickCount: 1 })
  },
  /** Round and round, from the top of a circle. */
  async drag(page, { x, y }, seconds) {
    const mouse = (type, turn) => {
      const place = { x: Math.round(x + 70 * Math.sin(turn)), y: Math.round(y + 70 - 70 * Math.cos(turn)) }
      page.sendInputEvent({ type, ...place, button: 'left', clickCount: 1, modifiers: ['leftbuttondown'] })
    }
    mouse('mouseDown', 0)
    await repeat(MOVES_A_SECOND, seconds, (n) => mouse('mouseMove', n / 15))
    mouse('mouseUp', (MOVES_A_SECOND * seconds) / 15)
  },
  type: (page, text) =>
    repeat(KEYS_A_SECOND, text.length / KEYS_A_SECOND, (n) => {
      for (const type of ['keyDown', 'char', 'keyUp']) page.sendInputEvent({ type, keyCode: text[n] })
    }),
  watchLoop() {
    loop.reset()
    loop.enable()
  },
  loopDelayMs() {
    loop.disable()
    return loop.percentile(99) / 1e6 - LOOP_TICK_MS
  },
  cpuSeconds: () => app.getAppMetrics().reduce((sum, { cpu }) => sum + cpu.cumulativeCPUUsage, 0),
  inMain: (page, code) =>
    new Function('electron', 'page', code)(
      process.getBuiltinModule('module').createRequire(import.meta.url)('electron'),
      page,
    ),
}

process.on('message', async ([name, ...args]) => {
  try {
    process.send({ result: await methods[name](await opened, ...args) })
  } catch (error) {
    console.error(error)
    app.exit(1)
  }
})
process.on('disconnect', () => app.exit())
await import(process.env.BENCH_ENTRY)
process.send('ready')
