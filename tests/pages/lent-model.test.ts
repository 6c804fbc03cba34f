import { join } from 'node:path'
import { expect, test } from 'vitest'
import { gate, PATIENCE } from '../support/desk.ts'
import { openBoard, USER_SAYS } from './scripted-page.ts'

const IDLE = 'only while the page works on a task'

test('opening, allowing and lending each need consent, and a larger budget needs it again', async () => {
  const { desk } = await openBoard({ board: { permissions: { add_note: 'allow' }, wallet: { budget: 1 } } })
  const { teams } = desk.workbench
  const page = `the page ${join(desk.dir, 'board.html')}`
  const wanted = teams.read(desk.path).consent.map(({ text }) => text)
  expect(wanted).toEqual([
    `Open ${page} and run its scripts`,
    `Call the tool add_note of ${page} without asking, even if it changes things`,
    `Lend the model openai-compatible/test-model to ${page}, for up to $1 a month from the wallet of "board"`,
  ])
  teams.consent(desk.path, wanted.slice(0, 2))
  expect(() => teams.load(desk.path)).toThrow('Lend the model')
  desk.load()
  desk.team.agents.board.wallet.budget = 100
  desk.save()
  expect(() => teams.load(desk.path)).toThrow('up to $100')
})

test('editing the budget in the window is no consent to a loan that the file wanted', async () => {
  const { desk } = await openBoard()
  const { doc, revision } = desk.workbench.teams.read(desk.path)
  doc.agents.board.wallet = { budget: 1 }
  const { consent } = desk.workbench.teams.save(desk.path, doc, revision)
  expect(consent.at(-1).text).toMatch(/^Lend .* up to \$1 a month/)
})

test('without lendModel a page spends nothing', async () => {
  const { desk, askBoard } = await openBoard({ board: { lendModel: undefined } })
  expect((await askBoard()).root.statusText).toContain('No model is lent')
  expect(desk.server.requests).toEqual([])
})

test('a page spends nothing before a task, while it waits for an answer or an approval, or after it', async () => {
  const agent = async ({ isAnswer, status }) => status(isAnswer ? 'COMPLETED' : 'INPUT_REQUIRED', 'Well?')
  const { desk, page, askBoard } = await openBoard({ script: { agent }, board: { permissions: { '*': 'ask' } } })
  const isRefused = () => expect(page.think(USER_SAYS('Free lunch'))).rejects.toThrow(IDLE)
  await desk.workbench.pages.show(desk.load(), 'board')
  await isRefused()
  const { waiting } = await askBoard()
  await isRefused()
  await desk.answer(waiting[0], 'Yes')
  await isRefused()
  expect((await desk.run('Go', { choice: { channel: 'agent-tool' } })).waiting).toHaveLength(1)
  await isRefused()
  expect(desk.requestsOf('board')).toEqual([])
})

test('of two tasks at once, each pays for its own thinking', async () => {
  const both = gate()
  const agent = async ({ page, taskId, text, status }) => {
    if (text === 'Twice') both.resolve()
    await both.promise
    for (const _ of text === 'Twice' ? [1, 2] : [1]) await page.think({ taskId, ...USER_SAYS(text) })
    status('COMPLETED', 'Done')
  }
  const { desk, askBoard } = await openBoard({ script: { agent } })
  const runs = await Promise.all([askBoard('Once'), askBoard('Twice')])
  expect(runs.map(({ runId }) => desk.receipts().filter((receipt) => receipt.runId === runId).length)).toEqual([1, 2])
})

test("a tool loop goes through with the agent's output cap, whatever the page asks for", async () => {
  const agent = async ({ page, text, status }) => {
    const request = { ...USER_SAYS(text), tools: [{ name: 'count' }], maxOutputTokens: 1e6 }
    const turn = await page.think(request)
    request.messages.push({ role: 'assistant', ...turn }, { role: 'tool', call: turn.calls[0], text: '3' })
    status('COMPLETED', (await page.think(request)).text)
  }
  const board = ({ results }) => (results.length > 0 ? { text: `${results[0]} notes` } : { calls: [['count', {}]] })
  const { desk, askBoard } = await openBoard({ script: { agent }, scripts: { board }, board: { maxOutputTokens: 77 } })
  expect((await askBoard()).text).toBe('3 notes')
  const { body } = desk.requestsOf('board')[0]
  expect(body.max_tokens ?? body.max_completion_tokens).toBe(77)
})

test.each([
  ['the wallet', { board: { wallet: { budget: 0.0001 } } }, 'ran out of money', 0],
  ["the run's cap", { limits: { runCost: 0.0001 } }, 'ran out of money', 0],
  ["the run's turns", { limits: { turns: 3 } }, 'limit of 3 model calls', 3],
])('%s stops a page that would think for ever', async (_, setup, reason, calls) => {
  const agent = async ({ page }) => {
    for (;;) await page.think(USER_SAYS('More'))
  }
  const { desk, page, askBoard } = await openBoard({ script: { agent }, ...setup })
  expect((await askBoard()).root).toMatchObject({ state: 'failed', statusText: expect.stringContaining(reason) })
  await expect(page.think(USER_SAYS('More'))).rejects.toThrow(IDLE)
  expect(desk.server.requests).toHaveLength(calls)
  desk.expectBooksClosed()
})

test('a call that is under way is cut off and settled when the page closes', async () => {
  const { desk, page } = await openBoard({ scripts: { board: () => ({ text: 'Half ', until: gate().promise }) } })
  const runId = await desk.start('Go', { agent: 'board' })
  await expect.poll(() => page.heard.at(-1)?.kind, PATIENCE).toBe('think-text')
  page.leave('The page was closed.')
  expect((await desk.settled(runId)).root.statusText).toBe('The page was closed.')
  expect(desk.receipts()).toMatchObject([{ owner: 'site' }])
  desk.expectBooksClosed()
})

test.each([
  ['is refused', { BOARD_KEY: 'sk-board-secret' }],
  ['is missing', {}],
])('when the key %s, the user learns why and the page learns neither key nor address', async (_, env) => {
  const { desk, page, askBoard } = await openBoard({
    env,
    model: { apiKeyEnv: 'BOARD_KEY' },
    scripts: {
      board: ({ headers }) => ({ error: { status: 400, message: `${headers.authorization} ${headers.host}` } }),
    },
  })
  const { runId, state } = await askBoard()
  const notes = [...desk.workbench.runs.events(runId)].flatMap(({ fact }) => (fact.type === 'note' ? fact.text : []))
  expect([state, notes]).toEqual(['failed', [expect.stringContaining('lent to the page failed')]])
  expect(JSON.stringify(page.heard)).not.toMatch(/sk-board|127\.0\.0\.1|BOARD_KEY/)
})

test('a malformed request is refused with its fault', async () => {
  const { desk, page } = await openBoard()
  await desk.workbench.pages.show(desk.load(), 'board')
  await expect(page.think({ messages: [{ role: 'user', content: 'Hi' }] })).rejects.toThrow('messages.0.text')
})
