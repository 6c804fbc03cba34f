import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { globSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { chromium, expect } from '@playwright/test'
import { ELECTRON_FLAGS } from '../../main/desktop/runtime.ts'
import { root } from '../../scripts/out-dir.js'
import type { Launch } from '../server/serve-process.ts'

const PROGRAMS = {
  linux: 'linux*-unpacked/switchboard',
  win32: 'win*-unpacked/Switchboard.exe',
  darwin: 'mac*/Switchboard.app/Contents/MacOS/Switchboard',
}

export function packagedApp() {
  const [found] = globSync(PROGRAMS[process.platform], { cwd: join(root, 'dist') })
  if (!found) throw new Error('There is no app in dist. Run “npm run test:package”.')
  const program = join(root, 'dist', found)
  return { program, resources: join(dirname(program), process.platform === 'darwin' ? '../Resources' : 'resources') }
}

/** The fuses leave no way into the main process, so only the page is driven, over Chromium's own protocol. */
export async function openPackaged(dataDir: string, { team, env }: Launch) {
  const args = [...ELECTRON_FLAGS, '--remote-debugging-port=0', '--data', dataDir, ...(team ? [team] : [])]
  const child = spawn(packagedApp().program, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'inherit', 'pipe'],
  })
  const ended = once(child, 'exit')
  let said = ''
  const address = await new Promise<string>((resolve, reject) => {
    child.stderr.on('data', (text) => {
      said += text
      const found = /DevTools listening on (\S+)\s/.exec(said)
      if (found) resolve(found[1])
    })
    ended.then(() => reject(new Error(`The app ended as it started:\n${said}`)), reject)
  })
  const close = async () => {
    child.kill()
    await ended
  }
  try {
    // Playwright waits for ever on a window that it meets before its page has loaded.
    const targets = async () => (await fetch(`http://${new URL(address).host}/json/list`)).json()
    const loaded = { url: 'app://switchboard/', title: expect.stringContaining('Switchboard') }
    await expect.poll(targets).toContainEqual(expect.objectContaining(loaded))
    const [context] = (await chromium.connectOverCDP(address)).contexts()
    return { page: context.pages()[0], close }
  } catch (error) {
    await close()
    throw error
  }
}
