import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { electronEnv, installedElectron } from '../../main/desktop/runtime.ts'
import { findChromium } from '../../scripts/find-program.ts'
import { serve } from '../server/serve-process.ts'
import { startModelServer } from '../support/model-server.ts'
import { node } from './canvas-steps.ts'
import { expect, test } from './fixtures.ts'
import { blankChromium, electronArgs, hostKind } from './hosts.ts'
import { send } from './run-steps.ts'
import { teamFile } from './team-files.ts'

function writeTeam(folder, name) {
  const path = join(folder, `${name}.yaml`)
  const greeter = { name, model: 'none', skills: [{ id: 'greet', patterns: ['greet {who}'], reply: 'Hello, {{who}}' }] }
  writeFileSync(path, JSON.stringify({ switchboard: 1, name: `${name} team`, entry: 'greeter', agents: { greeter } }))
  return path
}

/** The name is on the page only if the workbench has been reached. */
const expectAgent = (page, name) => expect(page.getByText(name, { exact: true }).first()).toBeVisible()

async function otherSite() {
  const requests = []
  const server = createServer((request, response) => {
    requests.push(request.url)
    response.setHeader('content-type', 'text/html').end('Another site')
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}

test('the renderer has no Node', async ({ app }) => {
  const page = await app.open()
  const names = ['require', 'process', 'Buffer', 'module', 'electron', 'ipcRenderer']
  expect(await page.evaluate((names) => names.filter((name) => name in window), names)).toEqual([])
})

test('the page runs no inline script and reaches no other origin', async ({ app }) => {
  const site = await otherSite()
  const page = await app.open()
  const outcome = await page.evaluate(async (url) => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }))
    const image = Object.assign(new Image(), { src: `${url}/image` })
    await Promise.allSettled([image.decode(), fetch(`${url}/fetch`, { mode: 'no-cors' })])
    return { ran: 'ran' in window }
  }, site.url)
  expect(outcome).toEqual({ ran: false })
  expect(site.requests).toEqual([])
  await app.close()
  expect(app.errors.splice(0).join()).toContain('Content Security Policy')
})

test('the workbench is still reached after a reload and a restart', async ({ app }) => {
  const page = await app.open({ team: writeTeam(app.dataDir, 'Porter') })
  await expectAgent(page, 'Porter')
  await page.reload()
  await expectAgent(page, 'Porter')
  await expectAgent(await app.restart(), 'Porter')
})

test.describe('the desktop', () => {
  test.skip(hostKind !== 'electron', 'needs Electron')

  test('gives web and mail links to the system, and stays on its page', async ({ app }) => {
    const site = await otherSite()
    const page = await app.open()
    await app.electron.evaluate(({ shell }) => {
      globalThis.opened = []
      shell.openExternal = async (url) => void globalThis.opened.push(url)
    })
    await page.evaluate((url) => {
      for (const link of ['unknown-scheme:x', 'mailto:someone@example.com', `${url}/tab`]) window.open(link)
      location.href = `${url}/here`
    }, site.url)
    await expect
      .poll(() => app.electron.evaluate(() => globalThis.opened))
      .toEqual(['mailto:someone@example.com', `${site.url}/tab`, `${site.url}/here`])
    expect(app.electron.windows().map((window) => window.url())).toEqual(['app://switchboard/'])
    expect(site.requests).toEqual([])
  })

  test('may write to the clipboard, and has no other permission', async ({ app }) => {
    const page = await app.open()
    await page.evaluate(() => navigator.clipboard.writeText('copied'))
    await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe('copied')
    await expect(page.evaluate(() => navigator.clipboard.readText())).rejects.toThrow(/denied/)
    expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied')
  })

  test('started again on its data folder, shows the team in the window that is open', async ({ app }) => {
    const page = await app.open({ team: writeTeam(app.dataDir, 'Porter') })
    await expectAgent(page, 'Porter')
    const args = electronArgs(app.dataDir, writeTeam(app.dataDir, 'Usher'))
    const [status] = await once(spawn(installedElectron(), args, { env: electronEnv(), stdio: 'ignore' }), 'exit')
    expect(status).toBe(0)
    await expectAgent(page, 'Usher')
  })

  test('has menus that follow the focus, opens a dropped team, and remembers its tabs', async ({ app }) => {
    test.skip(process.platform === 'darwin', 'macOS has one menu for the whole app')
    const page = await app.open({ team: writeTeam(app.dataDir, 'Porter') })
    await expect(page).toHaveTitle('Porter team – Switchboard')
    await app.electron.evaluate(({ BrowserWindow, Menu }) => {
      BrowserWindow.getAllWindows()[0].setMenu = (menu) => Object.assign(globalThis, { menu })
      Menu.prototype.popup = function () {
        globalThis.popped = this.items.map(({ role }) => role)
      }
    })
    const item = (id) =>
      app.electron.evaluate((_, id) => {
        const { role, enabled, registerAccelerator } = globalThis.menu?.getMenuItemById(id) ?? {}
        return { role: role ?? null, enabled, registerAccelerator }
      }, id)
    const choose = (id) => app.electron.evaluate((_, id) => globalThis.menu.getMenuItemById(id).click(), id)
    await node(page, 'greeter').click()
    await expect.poll(() => item('copy')).toEqual({ role: null, enabled: true, registerAccelerator: false })
    await choose('duplicate')
    await expect(node(page, 'greeter-2')).toBeFocused()
    await choose('prompt')
    await expect.poll(() => item('copy')).toMatchObject({ role: 'copy' })
    await page.getByRole('textbox', { name: 'Prompt' }).click({ button: 'right' })
    await expect.poll(() => app.electron.evaluate(() => globalThis.popped)).toContain('paste')

    const devtools = await page.context().newCDPSession(page)
    async function drop(path) {
      const data = { items: [], files: [path], dragOperationsMask: 1 }
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
        await devtools.send('Input.dispatchDragEvent', { type, x: 400, y: 120, data })
    }
    await drop(writeTeam(app.dataDir, 'Usher'))
    await expect(page).toHaveTitle('Usher team – Switchboard')
    writeFileSync(join(app.dataDir, 'notes.yaml'), 'milk: 2')
    await drop(join(app.dataDir, 'notes.yaml'))
    await expect(page.getByRole('list', { name: 'Attached files' })).toHaveText(/^notes.yaml/)

    await page.keyboard.press('Control+7')
    await page.reload()
    await expect(page.getByRole('tab', { name: 'Timeline' })).toHaveAttribute('aria-selected', 'true')
  })

  test('asks before it quits while a run works, unless a signal ends it', async ({ app }) => {
    const server = await startModelServer(() => ({ text: 'Thinking', until: new Promise(() => {}) }))
    const team = {
      switchboard: 1,
      name: 'Slow',
      entry: 'a',
      models: { slow: server.model },
      agents: { a: { model: 'slow' } },
    }
    await send(await app.open({ team: teamFile(app, JSON.stringify(team)).path }), 'Think')
    await expect.poll(() => server.requests).toHaveLength(1)
    const asked = await app.electron.evaluate(
      ({ app, dialog }) =>
        new Promise((resolve) => {
          dialog.showMessageBox = async (_window, { message, buttons }) => {
            resolve(message)
            return { response: buttons.indexOf('Keep working') }
          }
          app.quit()
        }),
    )
    expect(asked).toContain('still working')
    await expect(app.page.getByText('Thinking').first()).toBeVisible()

    const child = app.electron.process()
    child.kill('SIGTERM')
    const [status] = await once(child, 'exit')
    server.close()
    if (process.platform !== 'win32') expect(status).toBe(0)
  })

  test('comes back where it was', async ({ app }) => {
    const bounds = { x: 30, y: 40, width: 1000, height: 640 }
    await app.open()
    await app.electron.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setBounds(to), bounds)
    await app.restart()
    const now = await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())
    expect(now).toEqual(bounds)
  })
})

test.describe('the browser view', () => {
  test.skip(!findChromium(), 'needs Chromium')
  let server: Awaited<ReturnType<typeof serve>>
  let browser: Awaited<ReturnType<typeof blankChromium>>

  test.beforeEach(async ({ app }) => {
    server = await serve(app.dataDir, { team: writeTeam(app.dataDir, 'Porter') })
    browser = await blankChromium()
  })
  test.afterEach(() => Promise.all([browser.close(), server.stop()]))

  test('opens from its link, and takes the token out of the address bar', async () => {
    const { page } = browser
    await page.goto(server.link)
    await expectAgent(page, 'Porter')
    expect(page.url()).toBe(`${server.url}/`)
    await page.reload()
    await expectAgent(page, 'Porter')
  })

  test('shows nothing until it has the right token', async () => {
    const { page } = browser
    await page.goto(server.url)
    await expect(page.getByRole('alertdialog')).toContainText('This page needs its link')
    await page.goto(`${server.url}/#token=wrong`)
    await expect(page.getByRole('alertdialog')).toContainText('This link is not valid')
    await expect(page.getByText('Porter')).toHaveCount(0)
    await page.goto(server.link)
    await expectAgent(page, 'Porter')
    await expect(page.getByRole('alertdialog')).toHaveCount(0)
  })

  test('refuses a page of another origin, even with the token', async () => {
    const { page } = browser
    const connects = () =>
      page.evaluate(
        ({ url, link }) => {
          const socket = new WebSocket(`${url.replace('http', 'ws')}/rpc`, [
            'switchboard',
            `token.${link.split('=')[1]}`,
          ])
          return new Promise((resolve) =>
            Object.assign(socket, { onopen: () => resolve(true), onerror: () => resolve(false) }),
          )
        },
        { url: server.url, link: server.link },
      )
    await page.goto(server.url)
    expect(await connects()).toBe(true)
    await page.goto((await otherSite()).url)
    expect(await connects()).toBe(false)
  })

  test('says when the connection is lost, and follows the team file again once it is back', async ({ app }) => {
    const { page } = browser
    await page.goto(server.link)
    await expectAgent(page, 'Porter')
    await server.stop()
    await expect(page.getByRole('alertdialog')).toContainText('Connection lost')
    server = await serve(app.dataDir, { port: Number(new URL(server.url).port) })
    await expect(page.getByRole('alertdialog')).toContainText('This link is not valid')
    await page.goto(server.link)
    await expect(page.getByRole('alertdialog')).toHaveCount(0)
    const path = join(app.dataDir, 'Porter.yaml')
    writeFileSync(path, readFileSync(path, 'utf8').replace('"Porter"', '"Usher"'))
    await expectAgent(page, 'Usher')
  })
})
