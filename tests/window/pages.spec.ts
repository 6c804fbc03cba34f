import { once } from 'node:events'
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Page } from '@playwright/test'
import { root } from '../../scripts/out-dir.js'
import { expectAccessible } from './accessible.ts'
import { type App, expect } from './fixtures.ts'
import { hostKind } from './hosts.ts'
import { answer, button, ledgerCells, send, taskRows, test, tree } from './run-steps.ts'
import { teamFile } from './team-files.ts'

test.skip(hostKind !== 'electron', 'needs Electron')

const PAGES = join(import.meta.dirname, 'pages')
const BOARD = join(root, 'resources', 'teams', 'notes-board')
const KEY = 'sk-never-for-a-page'
/** $0.03 a call. */
const tokens = { input: 5000, output: 1000 }

const agree = (page: Page) => page.getByRole('button', { name: /^Agree/ })

async function openAgreed(app: App, team: string): Promise<Page> {
  const page = await app.open({ team, env: { PAGE_TEST_KEY: KEY } })
  await agree(page).click()
  await expect(page.getByRole('dialog')).toBeHidden()
  return page
}

/** The one page's window, once a run has opened it. */
async function viewOf(app: App): Promise<Page> {
  const find = () => app.electron.windows().find((window) => /^(http|switchboard-page):/.test(window.url()))
  await expect.poll(find).toBeDefined()
  return find()
}

/** Serves the test pages on an origin of its own. */
async function startSite(): Promise<string> {
  const server = createServer(({ url }, response) => {
    if (url.startsWith('/go/')) return response.writeHead(302, { location: url.slice(4) }).end()
    if (url === '/shop.js' || url === '/shop.html') return response.end(readFileSync(join(PAGES, url)))
    response.writeHead(url === '/blank' ? 200 : 404, { 'content-type': 'text/html' }).end('<h1>Elsewhere</h1>')
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `http://127.0.0.1:${server.address().port}`
}

/** Calls the shop's tool that the prompt names, and then tells its result and the tools that are left. */
const shopper = ({ prompt, results, tools }) =>
  results.length > 0
    ? { text: `${results[0].replace(/<[^>]*>/g, '')} Left: ${tools.join(' ')}` }
    : { calls: [[tools.find((name) => name === `shop_${prompt}`) ?? 'ask_shop', { name: 'Ada', message: 'Hello' }]] }

const shopTeam = (model, page: string) =>
  JSON.stringify({
    switchboard: 1,
    name: 'Shopping',
    models: { m: { ...model, apiKeyEnv: 'PAGE_TEST_KEY' } },
    agents: {
      visitor: { model: 'm', questions: false, connections: [{ to: 'shop', channel: 'tools' }] },
      shop: { model: 'm', page },
    },
  })

test('the board changes through each channel, and whoever thinks pays', async ({ app, serve }, info) => {
  const colors = { tools: 'yellow', 'agent-tool': 'blue', a2a: 'green' }
  const server = await serve(({ prompt, results, tools }) => {
    const add = tools.find((name) => name.endsWith('add_note'))
    const note = (text) => ({ calls: [[add, { text, color: colors[text.split(' ').at(-1)] ?? 'pink' }]], tokens })
    if (prompt === 'Add a note' && tools.includes('ask_visitor') && results.length < 2)
      return results.length > 0 ? note(results[0]) : { calls: [['ask_visitor', { question: 'Saying what?' }]], tokens }
    if (results.length > 0) return { text: `Done: ${prompt.split(' ').at(-1)}`, tokens }
    return add ? note(prompt) : { calls: [['ask_board', { message: prompt }]], tokens }
  })
  const file = teamFile(app)
  cpSync(BOARD, file.folder, { recursive: true })
  const team = { ...file.doc(), models: { m: { ...server.model, apiKeyEnv: 'PAGE_TEST_KEY' } } }
  for (const agent of Object.values(team.agents)) agent.model = 'm'
  file.write(JSON.stringify(team))
  const page = await openAgreed(app, file.path)

  for (const channel of Object.keys(colors)) {
    team.agents.visitor.connections[0].channel = channel
    file.write(JSON.stringify(team))
    await send(page, `<b>Order coffee</b> by ${channel}`)
    await expect(answer(page)).toContainText(`Done: ${channel}`)
    const note = (await viewOf(app)).getByRole('listitem').last()
    await expect(note).toContainText(`<b>Order coffee</b> by ${channel}`)
    await expect(note).toContainText(channel === 'tools' ? 'Visiting agent' : 'Board agent')
    await expect(ledgerCells(page, 'Visitor')).toContainText(['me', '2', '$0.06'])
    if (channel === 'tools') expect(server.bills).toHaveLength(2)
    else await expect(ledgerCells(page, 'Notes board')).toContainText(['site', '2', '$0.06'])
  }
  expect(server.bills).toHaveLength(10)

  const board = await viewOf(app)
  await app.electron.evaluate(({ BrowserWindow }) => {
    const contents = BrowserWindow.fromId(2).webContents
    const send = contents.send.bind(contents)
    globalThis.sentToPage = ''
    contents.send = (channel, json) => {
      globalThis.sentToPage += json
      send(channel, json)
    }
  })
  await send(page, 'Add a note')
  const question = page.getByRole('form').filter({ hasText: 'Saying what?' })
  await question.getByRole('textbox').fill('Mend the door today')
  await question.getByRole('textbox').press('Enter')
  await expect(answer(page)).toContainText('Done: note')
  await expect(board.getByRole('listitem')).toHaveCount(4)
  await expect(board.getByRole('listitem').last()).toContainText('Mend the door today')
  const sentToPage = await app.electron.evaluate(() => globalThis.sentToPage)
  expect(server.requests.at(-2).headers.authorization).toContain(KEY)
  expect([sentToPage.includes('think-result'), sentToPage.includes(KEY)]).toEqual([true, false])

  await board.evaluate(() => addEventListener('message', ({ data }) => (window.lastPosted = data)))
  await send(page, 'Add a note')
  await expect(question).toBeVisible()
  await button(page, 'Stop run').click()
  await expect
    .poll(() => board.evaluate(() => window.lastPosted.payload.result?.status?.state))
    .toBe('TASK_STATE_CANCELED')

  for (const colorScheme of ['light', 'dark'] as const) {
    await board.emulateMedia({ colorScheme })
    await board.screenshot({ path: info.outputPath(`board-${colorScheme}.png`) })
  }
  await expectAccessible(board)

  const child = app.electron.process()
  await app.electron.evaluate(({ BrowserWindow }) => {
    setImmediate(() => BrowserWindow.fromId(1).close())
  })
  expect(await once(child, 'exit'), 'closing the workbench quits, though a page is open').toEqual([0, null])
})

test('a plain WebMCP page works as it is, and each way of losing it is named', async ({ app, serve }) => {
  const [site, elsewhere] = [await startSite(), await startSite()]
  const { model } = await serve(shopper)
  const file = teamFile(app, shopTeam(model, `${site}/shop.html`))
  const page = await openAgreed(app, file.path)

  await send(page, 'get_coupon')
  await expect(answer(page)).toContainText('Coupon for Ada')
  await expect(answer(page)).toContainText('Left: shop_wait')
  await expect(answer(page)).not.toContainText('shop_get_coupon')

  async function waiting(): Promise<Page> {
    await send(page, 'wait')
    const shop = await viewOf(app)
    await expect(shop.getByRole('heading')).toHaveText('Waiting')
    return shop
  }
  async function expectFailure(reason: string): Promise<void> {
    await expect(tree(page)).toContainText(reason)
    await expect(taskRows(page, 'Failed', 'Shop')).toBeVisible()
    await expect(taskRows(page, 'Completed', 'Visitor')).toBeVisible()
  }

  let shop = await waiting()
  await app.electron.evaluate(
    ({ app, dialog }) =>
      new Promise((asked) => {
        dialog.showMessageBox = async (_window, { buttons }) => {
          asked(0)
          return { response: buttons.indexOf('Keep working') }
        }
        app.quit()
      }),
  )
  await expect(shop.getByRole('heading'), 'a quit that is called off leaves the page').toHaveText('Waiting')
  await button(page, 'Stop run').click()
  await expect(shop.getByRole('heading')).toHaveText('Canceled')

  await (await waiting()).reload()
  await expectFailure('The page was reloaded.')

  shop = await waiting()
  await shop.goto(`${elsewhere}/blank`)
  await expectFailure(`The page navigated away, to ${elsewhere}.`)
  expect(await shop.evaluate(() => ['modelContext' in document, 'switchboard' in window])).toEqual([false, false])

  await waiting()
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.fromId(2).close())
  await expectFailure('The page was closed.')

  await waiting()
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.fromId(3).webContents.forcefullyCrashRenderer())
  await expectFailure('The page crashed')

  for (const [address, reason] of [
    [`${site}/missing.html`, 'Loading failed (status 404)'],
    [`${site}/go/${elsewhere}/shop.html`, `navigated away, to ${elsewhere}. Sign in there`],
  ]) {
    file.write(shopTeam(model, address))
    await button(page, 'Review').click()
    await agree(page).click()
    await expect(page.getByRole('dialog')).toBeHidden()
    await send(page, 'wait')
    await expect(page.getByRole('tabpanel', { name: 'Run' })).toContainText(reason)
    await expect(taskRows(page, 'Completed', 'Visitor')).toBeVisible()
  }
})

test('a page reaches nothing but its folder and the bridge, and spends nothing unless a model is lent', async ({
  app,
  serve,
}) => {
  const site = await startSite()
  const server = await serve(shopper)
  const file = teamFile(app, shopTeam(server.model, 'shop.html'))
  cpSync(PAGES, file.folder, { recursive: true })
  const outside = join(app.dataDir, 'outside.txt')
  mkdirSync(join(file.folder, '.git'))
  for (const name of ['../outside.txt', '.env', '.git/config', 'switchboard.db', 'open.txt'])
    writeFileSync(join(file.folder, name), 'text')
  symlinkSync(outside, join(file.folder, 'link.txt'))
  const page = await app.open({ team: file.path, env: { PAGE_TEST_KEY: KEY } })
  await button(page, 'Not now').click()
  await send(page, 'wait')
  const review = button(page.getByRole('tabpanel', { name: 'Run' }), 'Review')
  await expect(review).toBeVisible()
  expect([app.electron.windows().length, server.requests.length], 'before consent').toEqual([1, 0])
  await review.click()
  await agree(page).click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await send(page, 'wait')
  const shop = await viewOf(app)
  await expect(shop.getByRole('heading')).toHaveText('Waiting')
  const view = await app.electron.evaluate(({ BrowserWindow, session }) => {
    const view = BrowserWindow.fromId(2)
    return { focused: view.isFocused(), shared: view.webContents.session === session.defaultSession }
  })
  expect(view).toEqual({ focused: false, shared: false })
  const printing = shop.waitForEvent('console', (message) => message.text().includes("Ignored call to 'print()'"))

  const inside = ['open.txt', 'team.yaml', '.env', '.git/config', 'switchboard.db', 'link.txt']
  const beyond = ['../outside.txt', '..%2Foutside.txt', '..%5Coutside.txt', `/${outside}`]
  const read = await shop.evaluate(
    async (urls) => {
      const replies = await Promise.allSettled(urls.map((url) => fetch(url)))
      return urls.filter((_, index) => replies[index].value?.ok)
    },
    [...inside, ...beyond, pathToFileURL(outside).href, 'app://switchboard/'],
  )
  expect(read).toEqual(['open.txt'])

  const reach = await shop.evaluate(async () => {
    const heard = []
    const done = new Promise((resolve) =>
      addEventListener('message', ({ data, ports }) => (data === 'done' ? resolve(0) : heard.push(...ports))),
    )
    addEventListener('message', () => postMessage('done'), { once: true })
    postMessage('switchboard:connect')
    await done
    print()
    return {
      ports: heard.length,
      node: ['require', 'process', 'Buffer', 'module', 'electron', 'ipcRenderer'].filter((name) => name in window),
      bridge: Object.keys(window.switchboard),
      popup: open('shop.html'),
      confirmed: confirm('Sure?'),
      notifications: await Notification.requestPermission(),
    }
  })
  expect(reach).toEqual({
    ports: 0,
    node: [],
    bridge: ['think'],
    popup: null,
    confirmed: false,
    notifications: 'denied',
  })

  await printing

  await expect(
    shop.evaluate(() => window.switchboard.think({ messages: [{ role: 'user', text: 'Spend' }] })),
  ).rejects.toThrow(/lend|lent/i)
  expect(server.requests).toHaveLength(1)

  await app.electron.evaluate(({ BrowserWindow }) => {
    globalThis.relayed = []
    BrowserWindow.fromId(2).webContents.on('ipc-message', (_event, _channel, json) => globalThis.relayed.push(json))
  })
  const reply = (id) => ({ channel: 'a2a-postmessage', type: 'response', payload: { id } })
  for (const src of [`${site}/blank`, 'open.txt']) {
    const loaded = shop.waitForEvent('framenavigated', (frame) => frame.url().endsWith(src))
    await shop.evaluate((src) => document.body.append(Object.assign(document.createElement('iframe'), { src })), src)
    const frame = await loaded
    expect(await frame.evaluate(() => ['modelContext' in document, 'switchboard' in window])).toEqual([false, false])
    const heard = shop.evaluate(() => new Promise((done) => addEventListener('message', () => done(0), { once: true })))
    await shop.title()
    await frame.evaluate((envelope) => parent.postMessage(envelope, '*'), reply('frame'))
    await heard
  }
  await shop.evaluate((envelope) => postMessage(envelope), reply('top'))
  const relayed = () => app.electron.evaluate(() => globalThis.relayed.map((json) => JSON.parse(json).envelope))
  await expect.poll(relayed).toEqual([reply('top')])

  for (const url of [pathToFileURL(outside).href, 'app://switchboard/'])
    await shop.evaluate((url) => location.assign(url), url)
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.fromId(2).close())
  await expect(tree(page), 'it was still where it began').toContainText('The page was closed.')
})
