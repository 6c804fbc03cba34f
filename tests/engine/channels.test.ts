import { expect, test } from 'vitest'
import { asks, openDesk, unquote } from '../support/desk.ts'

const greet = { id: 'greet', description: 'Greets someone', patterns: ['greet {name}'], reply: 'Hello, {{name}}' }

/** The visitor uses whatever its channel gives it. */
function openSite(site = {}, connection = {}, more = {}) {
  return openDesk({
    agents: {
      visitor: { connections: [{ to: 'site', ...connection }] },
      site: { skills: [greet], wallet: { owner: 'site' }, ...site },
      after: {},
    },
    scripts: {
      visitor: (heard) => {
        if (heard.tools.includes('ask_site')) return asks('site')(heard)
        return heard.results.length > 0
          ? { text: unquote(heard.results[0]) }
          : { calls: [['site_greet', { name: 'Ada' }]] }
      },
    },
    ...more,
  })
}

test('the channel decides whose wallet pays for the thinking', async () => {
  const desk = await openSite()
  const payers = {}
  for (const channel of ['tools', 'agent-tool', 'a2a']) {
    const { runId, text } = await desk.run('Go', { choice: { channel } })
    payers[channel] = [text, ...desk.receipts().flatMap((receipt) => (receipt.runId === runId ? receipt.owner : []))]
  }
  expect(payers).toEqual({
    tools: ['Hello, Ada', 'me', 'me'],
    'agent-tool': ['site is done', 'me', 'site', 'me'],
    a2a: ['site is done', 'me', 'site', 'me'],
  })
  expect(desk.requestsOf('visitor')[0].body.tools[0].function).toMatchObject({
    name: 'site_greet',
    parameters: { required: ['name'] },
  })
})

test.each([
  ['a2a', ['request_input'], 4],
  ['agent-tool', [], 2],
])('over %s the callee has the tools %j, and %i messages in a second call', async (channel, tools, messages) => {
  const desk = await openSite({}, { channel })
  await desk.run('Again', { contextId: (await desk.run()).contextId })
  const second = desk.requestsOf('site')[1]
  expect([second.tools, second.body.messages.length]).toEqual([tools, messages])
})

test("a raw call keeps the callee's approval and fee, and starts none of its pipeline", async () => {
  const desk = await openSite({ approve: true, fee: 0.01, then: ['after'] }, { channel: 'tools' })
  const { waiting } = await desk.run()
  expect(waiting).toMatchObject([{ agent: 'site', wait: { output: 'Hello, Ada' } }])
  const run = await desk.answer(waiting[0], { kind: 'approve' })
  expect([run.text, Object.keys(run.agents), run.agents.site.feesEarnedNano]).toEqual([
    'Hello, Ada',
    ['visitor', 'site'],
    1e7,
  ])
})

test("the callee's tools are lent too, and one that changes things still asks", async () => {
  const desk = await openSite(
    { tools: ['notes'] },
    { channel: 'tools' },
    {
      tools: { notes: { kind: 'folder', path: '.' } },
      scripts: { visitor: () => ({ calls: [['notes_write', { path: 'note.txt', content: 'Hi' }]] }) },
    },
  )
  expect((await desk.run()).waiting).toMatchObject([{ agent: 'visitor', wait: { tool: 'notes.write' } }])
})

test('a channel cannot be chosen where there is no connection', async () => {
  const desk = await openSite()
  await expect(desk.run('Go', { agent: 'after', choice: { channel: 'tools' } })).rejects.toThrow('no such connection')
})
