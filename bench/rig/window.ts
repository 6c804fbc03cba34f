import { spawnSync } from 'node:child_process'
import { mkdtempDisposableSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ELECTRON_FLAGS, electronEnv, hasDisplay, obtainElectron } from '../../main/desktop/runtime.ts'
import { outDir } from '../../scripts/out-dir.js'
import { startChild } from './child.ts'

const FLOW = join(import.meta.dirname, '../peers/flow')

/** Where there is no display, runs this benchmark again on a virtual one, and ends as that does. */
export function needDisplay() {
  if (hasDisplay()) return
  const args = ['-a', '-s', '-screen 0 1600x1000x24', process.execPath, ...process.argv.slice(1)]
  const { status, error } = spawnSync('xvfb-run', args, { stdio: 'inherit' })
  if (error) console.error('This benchmark needs a display, or xvfb-run.')
  process.exit(status ?? 1)
}

/** Runs in the page. Gives the time of the first frame that shows a match. */
async function frameWith(selector) {
  const giveUpAt = Date.now() + 20_000
  do {
    if (Date.now() > giveUpAt)
      throw new Error(`Nothing matches ${selector} in: ${document.body.textContent.slice(-600)}`)
    await new Promise(requestAnimationFrame)
  } while (!document.querySelector(selector))
  await new Promise((resolve) => setTimeout(resolve))
  return Date.now()
}

function middleOf(selector) {
  const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect()
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) }
}

async function openWindow(entry, args, env) {
  const execPath = obtainElectron()
  if (!execPath) throw new Error('This benchmark needs Electron. Name a copy with ELECTRON_OVERRIDE_DIST_PATH.')
  const spawnedAt = Date.now()
  const child = await startChild(join(import.meta.dirname, 'window-probe.js'), args, {
    execPath,
    execArgv: [...ELECTRON_FLAGS, '--log-level=3'],
    env: { ...electronEnv(), ...env, BENCH_ENTRY: pathToFileURL(entry).href },
  })
  const inPage = (code, ...values) => child.call('inPage', `(${code})(...${JSON.stringify(values)})`)
  const waitFor = (selector) => inPage(frameWith, selector)
  const placeOf = (selector) => waitFor(selector).then(() => inPage(middleOf, selector))
  const startMs = (await waitFor('.react-flow__node.draggable')) - spawnedAt
  const click = async (selector) => child.call('click', await placeOf(selector))
  return { ...child, startMs, inPage, waitFor, placeOf, click }
}

export function openSwitchboard({ data, path }) {
  return openWindow(join(outDir, 'main/desktop.js'), ['--data', data, path])
}

/** Builds a bare Electron window with React Flow, by the bundler that builds Switchboard. */
export async function buildFlow() {
  const dir = mkdtempDisposableSync(join(tmpdir(), 'switchboard-bench-'))
  const { build } = await import('vite')
  const built = join(dir.path, 'page')
  await build({ root: FLOW, base: './', configFile: false, logLevel: 'error', build: { outDir: built } })
  const url = pathToFileURL(join(built, 'index.html')).href
  return {
    open: (nodes, motion) =>
      openWindow(join(FLOW, 'main.js'), [], {
        FLOW_URL: `${url}#${nodes}/${motion}`,
        FLOW_DATA: join(dir.path, 'data'),
      }),
    [Symbol.dispose]: dir.remove,
  }
}
