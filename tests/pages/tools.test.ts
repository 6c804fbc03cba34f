import { join } from 'node:path'
import { call } from '@orpc/server'
import { expect, test } from 'vitest'
import { pagesRouter } from '../../main/rpc/routers/pages.ts'
import { PATIENCE } from '../support/desk.ts'
import { openBoard } from './scripted-page.ts'

const RAW = { choice: { channel: 'tools' } }
const ALLOWED = { permissions: { add_note: 'allow' } }

async function callSkill(desk, skill, input) {
  const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ data: { skill, input } }] }
  return desk.workbench.runs.send(desk.load(), { agent: 'board', message })
}

test('the channel decides whose wallet pays, and one page serves them all', async () => {
  const { desk, page } = await openBoard({ board: ALLOWED })
  const seen = {}
  for (const channel of ['tools', 'agent-tool', 'a2a']) {
    const { runId, text } = await desk.run('Go', { choice: { channel } })
    const owners = desk.receipts().flatMap((receipt) => (receipt.runId === runId ? receipt.owner : []))
    const methods = desk.envelopes(runId).map(({ method }) => method)
    seen[channel] = [text, owners, ['tool-call', 'think'].filter((method) => methods.includes(method))]
  }
  expect(seen).toEqual({
    tools: ['Note 1 added', ['me', 'me'], ['tool-call']],
    'agent-tool': ['board is done', ['me', 'site', 'me'], ['tool-call', 'think']],
    a2a: ['board is done', ['me', 'site', 'me'], ['think']],
  })
  expect(page.opened).toEqual([
    { teamId: 'test-team', agent: 'board', title: 'Board', address: join(desk.dir, 'board.html') },
  ])
  desk.expectBooksClosed()
})

test('a tool that changes things asks first, and runs once though its task wakes twice', async () => {
  const { desk, page } = await openBoard({ board: { approve: true } })
  const first = await desk.run('Go', RAW)
  expect([first.waiting[0].wait.tool, page.notes]).toEqual(['board.add_note', []])
  const second = await desk.answer(first.waiting[0], { kind: 'approve', edit: '{"text":"Tea"}' })
  page.leave('The page was closed.')
  const { text } = await desk.answer(second.waiting[0], { kind: 'approve' })
  expect([text, page.notes]).toEqual([expect.stringContaining('Note 1 added'), ['Tea']])
})

test('tools that are withdrawn or off are neither offered nor run', async () => {
  const { desk, page } = await openBoard({
    board: { permissions: { list_notes: 'off', add_note: 'allow' } },
  })
  const add = page.tools.add_note.run
  page.tools.add_note.run = (input) => {
    page.tools = { clear: { run: () => null } }
    page.listTools()
    return add(input)
  }
  await desk.run('Go', RAW)
  expect(desk.requestsOf('visitor').map(({ tools }) => tools.filter((name) => name.startsWith('board')))).toEqual([
    ['board_add_note'],
    ['board_clear'],
  ])
  expect((await desk.settled(await callSkill(desk, 'add_note', {}))).root.statusText).toContain('no tool "add_note"')
})

test("arguments are checked, but a page's regular expressions are never run", async () => {
  const { desk, page } = await openBoard({ board: ALLOWED })
  page.tools.add_note.inputSchema.properties.text.pattern = '^(a+)+$'
  page.tools.add_note.inputSchema.$async = true
  expect((await desk.settled(await callSkill(desk, 'add_note', {}))).root.statusText).toContain('do not fit add_note')
  expect((await desk.settled(await callSkill(desk, 'add_note', { text: `${'a'.repeat(60)}!` }))).text).toBe(
    'Note 1 added',
  )
})

test("Stop cancels a call, and a tool's error fails its task", async () => {
  const { desk, page } = await openBoard()
  page.tools.list_notes.run = () => new Promise(() => {})
  const runId = await callSkill(desk, 'list_notes', {})
  await expect.poll(() => page.heard.at(-1)?.kind, PATIENCE).toBe('tool-call')
  await desk.workbench.runs.stop(runId)
  await expect.poll(() => page.heard.at(-1)?.kind, PATIENCE).toBe('tool-cancel')
  page.tools.list_notes.run = () => ({ isError: true, content: [{ type: 'text', text: 'Locked' }] })
  expect((await desk.settled(await callSkill(desk, 'list_notes', {}))).root.statusText).toContain('failed: Locked')
})

test('a page without a card is asked through its tool, and one with only tools lends those', async () => {
  const withTool = await openBoard({ script: { card: false } })
  expect((await withTool.desk.run()).text).toBe('board is done')
  const { desk, askBoard } = await openBoard({ board: ALLOWED, script: { card: false, agentTool: false } })
  expect((await desk.run()).text).toBe('Note 1 added')
  expect((await askBoard()).root.statusText).toContain('no agent of its own')
})

test('outside the desktop app a page says where it can run', async () => {
  const { desk, askBoard } = await openBoard()
  desk.workbench.pages.host = undefined
  expect((await askBoard()).root.statusText).toContain('only in the desktop app')
})

test('the window opens nothing before consent, and sees what the page offers', async () => {
  const { desk, page } = await openBoard()
  const api = (name) => call(pagesRouter(desk.workbench)[name], { path: desk.path, agent: 'board' })
  await expect(api('open')).rejects.toThrow('needs your consent')
  expect([(await api('status')).state, page.opened]).toEqual(['closed', []])
  desk.load()
  expect(await api('open')).toMatchObject({
    state: 'open',
    tools: [
      { name: 'list_notes', permission: 'allow' },
      { name: 'add_note', permission: 'ask' },
    ],
    hasAgentTool: true,
    card: { name: 'Board' },
  })
  expect([await api('close'), page.shown, page.closed]).toMatchObject([{ state: 'closed', tools: [] }, 1, 1])
})

const doubled = (depth) => Array.from({ length: depth }).reduce((inner) => [inner, inner], 0)
const nested = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 0)

test.each([
  ['more than 4000000 characters', () => [{ kind: 'a2a', envelope: 'x'.repeat(5e6) }]],
  ['more than 4000000 characters', () => [{ kind: 'a2a', envelope: doubled(60) }]],
  ['nested more than 100', () => [{ kind: 'a2a', envelope: nested(200) }]],
  ['not JSON', () => [{ kind: 'a2a', envelope: 1n }]],
  ['tools.0.name', () => [{ kind: 'tools', tools: [{ name: 7 }] }]],
  ['in a second', () => Array(50_000).fill({ kind: 'tools', tools: [] })],
])('a page is closed for a message past a limit: %s', async (reason, messages) => {
  const { desk, page } = await openBoard()
  await desk.workbench.pages.show(desk.load(), 'board')
  for (const message of messages()) page.post(message)
  expect([desk.workbench.pages.status(desk.load(), 'board').reason, page.closed]).toEqual([
    expect.stringContaining(reason),
    1,
  ])
})
