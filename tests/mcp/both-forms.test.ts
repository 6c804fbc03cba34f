import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { host } from '../a2a-server/host.ts'
import { gate, PATIENCE, runsModule, wonders } from '../support/desk.ts'
import { accept, overHttp, overStdio } from './clients.ts'

const FILE = `export default (input, task) => {
  console.log('noise')
  task.artifact({ artifactId: 'a', parts: [{ data: { n: 2 } }, { raw: 'aGk=', filename: 'a b.txt', mediaType: 'text/plain' }] })
}`

test.each([
  ['HTTP', 2025, overHttp, 'ada'],
  ['HTTP', 2026, overHttp, 'ada'],
  ['stdio', 2025, overStdio, 'mcp-stdio'],
  ['stdio', 2026, overStdio, 'mcp-stdio'],
])(
  'the official client drives raw tools and agents over %s, in the revision of %i',
  async (_, era, connect, caller) => {
    const never = gate()
    const desk = await host({
      agents: {
        front: { skills: [{ id: 'greet', patterns: ['greet {name}'], reply: 'Hello, {{name}}' }] },
        curious: {},
        slow: {},
        maker: runsModule('make.mjs'),
      },
      files: { 'make.mjs': FILE },
      scripts: { curious: wonders('Which city?'), slow: () => ({ text: 'Thinking', until: never.promise }) },
    })
    const asked = []
    const elicit = (question) => (asked.push(question) === 1 ? accept('Oslo') : { action: 'decline' })
    const { call, names, errors } = await connect(desk, { era, elicit })
    expect(await names()).toEqual([
      'ask_front',
      'front_greet',
      'ask_curious',
      'ask_slow',
      'ask_maker',
      'maker_work',
      'check_task',
      'cancel_task',
    ])

    expect((await call('front_greet', { name: 'Ada' })).content).toEqual([{ type: 'text', text: 'Hello, Ada' }])
    expect(await call('front_greet')).toMatchObject({
      isError: true,
      structuredContent: { reason: expect.stringContaining('"name"') },
    })
    const made = await call('maker_work', { text: 'go' })
    expect(made.structuredContent.data).toEqual({ n: 2 })
    expect(made.content.at(-1).resource).toMatchObject({ blob: 'aGk=', uri: expect.stringMatching(/a%20b\.txt$/) })
    expect(desk.server.requests).toEqual([])

    const progress = []
    const first = await call('ask_front', { message: 'Remember teal' }, { onprogress: (step) => progress.push(step) })
    expect(first.structuredContent).toMatchObject({ state: 'completed', text: 'front is done' })
    expect(progress.length).toBeGreaterThan(0)
    await call('ask_front', { message: 'And now?', handle: first.structuredContent.handle })
    await call('ask_front', { message: 'Afresh' })
    expect(desk.requestsOf('front').map((heard) => JSON.stringify(heard).includes('teal'))).toEqual([true, true, false])

    expect((await call('ask_curious', { message: 'Go' })).structuredContent.text).toContain('Oslo')
    const { handle, ...declined } = (await call('ask_curious', { message: 'Go' })).structuredContent
    expect(declined).toEqual({ state: 'input-required', waitingFor: 'caller', question: 'Which city?' })
    expect((await call('ask_curious', { message: 'Rome', handle })).structuredContent.text).toContain('Rome')
    expect(asked).toEqual(['Which city?', 'Which city?'])
    expect(errors).toEqual([])

    const stop = new AbortController()
    const slow = call('ask_slow', { message: 'Go' }, { signal: stop.signal })
    await vi.waitFor(() => expect(desk.requestsOf('slow')).toHaveLength(1), PATIENCE)
    stop.abort()
    await expect(slow).rejects.toThrow()
    await vi.waitFor(() => {
      expect(desk.sql(`select state from tasks where agent = 'slow'`)).toEqual([{ state: 'canceled' }])
      desk.expectBooksClosed()
    }, PATIENCE)

    expect(desk.workbench.callers.list().find(({ name }) => name === caller).spentTodayNano).toBeGreaterThan(0)
    const [{ id }] = desk.sql('select run_id as id from tasks order by rowid limit 1')
    expect(desk.envelopes(id)).toMatchObject([
      { from: `caller:${caller}`, to: 'front', method: 'tools/call', body: { params: { name: 'front_greet' } } },
      { kind: 'reply', state: 'completed', body: { result: { structuredContent: { text: 'Hello, Ada' } } } },
    ])
    expect(desk.journal()).not.toContain(desk.token)
  },
)

test('every kind of client is told when its tools change', async () => {
  const desk = await host({ agents: { one: {}, two: {} } })
  const clients = await Promise.all(
    [overHttp, overStdio].flatMap((connect) =>
      [2025, 2026].map((era) => connect(desk, { era, token: desk.token, watches: true })),
    ),
  )
  const allHave = (...asks) =>
    vi.waitFor(() => {
      for (const { told } of clients) expect(told.at(-1)).toEqual([...asks, 'check_task', 'cancel_task'])
    }, PATIENCE)
  writeFileSync(desk.path, readFileSync(desk.path, 'utf8').replace(/\btwo\b/g, 'three'))
  await allHave('ask_one', 'ask_three')
  desk.workbench.callers.change('ada', { agents: ['three'] })
  await allHave('ask_three')
  expect(clients.map(({ told, errors }) => [told.length, errors])).toEqual(Array(4).fill([2, []]))
})
