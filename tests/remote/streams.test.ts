import { expect, test, vi } from 'vitest'
import { COST_EXTENSION, WAITING_FOR } from '../../agents/domain/serving.ts'
import { asks, gate, openDesk, PATIENCE } from '../support/desk.ts'
import { chunk, claimsOf, deskFor, never, opened, startPeer, status, task } from './peer.ts'

const streaming = (...events) => startPeer({ SendStreamingMessage: ({ send }) => send(opened, ...events) })
const learnt = (desk) =>
  vi.waitFor(() => expect(desk.sql(`select 1 from journal where step_key = 'remote/ids'`)).toHaveLength(1), PATIENCE)
const chunksOf = (desk, { runId }) =>
  [...desk.workbench.runs.events(runId)].flatMap(({ fact }) => (fact.type === 'chunk' ? fact.text : []))

test.each(['\n', '\r\n', '\r'])(
  'a stream that arrives a byte at a time, with %j for line ends, gives the same events',
  async (end) => {
    const peer = await startPeer({
      async SendStreamingMessage({ frame, write }) {
        const text = `: ping\n\n${[opened, chunk('Hi 👩‍🚀', false), chunk(' é'), status('COMPLETED')].map(frame).join('')}`
        for (const byte of Buffer.from(text.replaceAll('\n', end))) await write(Buffer.of(byte))
      },
    })
    const desk = await deskFor(peer)
    const run = await desk.run()
    expect([run.state, chunksOf(desk, run)]).toEqual(['completed', ['Hi 👩‍🚀', ' é']])
  },
)

test('a dropped stream is subscribed to again, and no text is doubled or lost', async () => {
  let now = task('WORKING', 'One two ')
  const peer = await startPeer({
    SendStreamingMessage: ({ send, response }) =>
      send(opened, chunk('One ', false)).then(() => void response.socket.end()),
    GetTask: () => now,
    SubscribeToTask({ send }) {
      now = task('COMPLETED', 'One two three four')
      return send({ task: task('WORKING', 'One two three ') }, chunk('four'), status('COMPLETED'))
    },
  })
  const desk = await deskFor(peer)
  const run = await desk.run()
  expect(chunksOf(desk, run)).toEqual(['One ', 'two ', 'three ', 'four'])
  expect(run.text).toBe('One two three four')
  expect(peer.calls('SendStreamingMessage')).toHaveLength(1)
})

test('a stream that ends with no final state is no success: the task is polled, through a server error', async () => {
  const answers = [({ json }) => json(503, {}), () => task('WORKING'), () => task('FAILED', 'Half')]
  const peer = await startPeer({
    SendStreamingMessage: ({ send }) => send(opened, chunk('Half', false)),
    GetTask: (call) => answers.shift()(call),
  })
  const run = await (await deskFor(peer)).run()
  expect([run.state, run.text]).toEqual(['failed', 'Half'])
})

test('a task that the agent has forgotten fails with its words', async () => {
  const peer = await startPeer({
    SendStreamingMessage: ({ send }) => send(opened),
    GetTask: ({ refuse }) => refuse(-32001, 'No such task'),
  })
  expect((await (await deskFor(peer)).run()).root.statusText).toBe(
    'It refused the request (error -32001): No such task.',
  )
})

test('an artifact that was begun before a question goes on after it', async () => {
  const paused = {
    task: task('INPUT_REQUIRED', 'Dear ', { status: status('INPUT_REQUIRED', 'Who?').statusUpdate.status }),
  }
  const peer = await startPeer({
    SendStreamingMessage: ({ send, params }) =>
      params.message.taskId
        ? send(paused, chunk('Ada'), status('COMPLETED'))
        : send(opened, chunk('Dear ', false), status('INPUT_REQUIRED', 'Who?')),
  })
  const desk = await deskFor(peer)
  const run = await desk.answer((await desk.run('Go', { contextId: 'talk' })).waiting[0], 'Ada')
  expect([run.text, chunksOf(desk, run)]).toEqual(['Dear Ada', ['Dear ', 'Ada']])
  await desk.run('Next', { contextId: 'talk' })
  const ids = peer.calls('SendStreamingMessage').map(({ params: { message } }) => [message.taskId, message.contextId])
  expect(ids).toEqual([
    [undefined, undefined],
    ['t1', 'c1'],
    [undefined, 'c1'],
  ])
})

test.each(['FAILED', 'REJECTED', 'CANCELED'])('%s is mirrored, and nothing is canceled', async (state) => {
  const peer = await streaming(status(state, 'Because'))
  const desk = await deskFor(peer)
  expect((await desk.run()).root).toMatchObject({ state: state.toLowerCase(), statusText: 'Because' })
  expect([peer.calls('CancelTask').length, claimsOf(desk).length]).toEqual([0, 1])
})

test("a wait for the other side's owner is no question", async () => {
  const waiting = status('INPUT_REQUIRED', 'Waiting for funds', { [WAITING_FOR]: 'owner' })
  const answers = [task('', '', { status: waiting.statusUpdate.status }), task('COMPLETED', 'Paid')]
  const peer = await startPeer({
    SendStreamingMessage: ({ send }) => send(opened, waiting),
    GetTask: () => answers.shift(),
  })
  expect((await (await deskFor(peer)).run()).text).toBe('Paid')
})

test('after a restart the task is picked up by its id', async () => {
  const peer = await startPeer({
    SendStreamingMessage: ({ send }) => send(opened, chunk('One ', false)).then(never),
    GetTask: () => task('COMPLETED', 'One two'),
  })
  const desk = await deskFor(peer)
  const runId = await desk.start('Go')
  await learnt(desk)
  await desk.restart()
  expect((await desk.resume(runId)).text).toBe('One two')
  expect([peer.calls('SendStreamingMessage').length, peer.calls('CancelTask').length, claimsOf(desk).length]).toEqual([
    1, 0, 1,
  ])
})

test.each([
  ['yes', 'completed', 2],
  ['no', 'failed', 1],
])('cut off before the id was known, the user is asked, and says %s', async (answer, state, sends) => {
  const replies = [never, ({ send }) => send({ task: task('COMPLETED', 'Done') })]
  const peer = await startPeer({ SendStreamingMessage: (call) => replies.shift()(call) })
  const desk = await deskFor(peer)
  const runId = await desk.start('Go')
  await vi.waitFor(() => expect(replies).toHaveLength(1), PATIENCE)
  await desk.restart()
  const { waiting } = await desk.resume(runId)
  expect(waiting[0].wait.question).toContain('Send it again?')
  expect((await desk.answer(waiting[0], answer)).state).toBe(state)
  expect([peer.calls('SendStreamingMessage').length, claimsOf(desk).length]).toEqual([sends, 1])
})

test('an answer is kept as a step only where the task pauses after it, and is then not asked for again', async () => {
  const peer = await streaming(opened, chunk('All ', false), chunk('true'), status('COMPLETED'))
  const keptSteps = (desk) => desk.sql(`select 1 from journal where step_key is not null and body like '%All true%'`)
  const plain = await deskFor(peer)
  expect([(await plain.run()).text, keptSteps(plain)]).toEqual(['All true', []])

  const vetted = await deskFor(peer, { approve: true })
  const { waiting } = await vetted.run()
  await vetted.restart()
  expect((await vetted.answer(waiting[0], { kind: 'approve' })).text).toBe('All true')
  expect([peer.calls('SendStreamingMessage').length, peer.calls('GetTask').length]).toEqual([2, 0])
})

test('a send whose connection is lost is not retried', async () => {
  const peer = await startPeer({ SendStreamingMessage: ({ response }) => void response.destroy() })
  expect((await (await deskFor(peer)).run()).waiting[0].wait.question).toContain('Send it again?')
  expect(peer.calls('SendStreamingMessage')).toHaveLength(1)
})

test('a send that is turned away leaves nothing to cancel or to account for', async () => {
  const desk = await deskFor(await startPeer({ SendStreamingMessage: ({ json }) => json(429, {}) }))
  expect((await desk.run()).root.statusText).toBe('It has too many requests for now (HTTP 429).')
  expect(claimsOf(desk)).toEqual([])
})

const report = {
  calls: 2,
  inputTokens: 100,
  cachedInputTokens: 0,
  outputTokens: 10,
  costUsd: '0.00045',
  basis: 'reported',
}
const CancelTask = () => task('CANCELED', '', { metadata: { [COST_EXTENSION]: report } })

test('Stop at the third level cancels a remote task whose id comes only later, and its output starts nothing', async () => {
  const late = gate()
  const peer = await startPeer({
    SendStreamingMessage: ({ send }) => late.promise.then(() => send(opened, chunk('Late', false))).then(never),
    CancelTask,
  })
  const desk = await openDesk({
    agents: { top: { connections: ['middle'] }, middle: { connections: ['far'] }, far: { url: peer.url } },
    scripts: { top: asks('middle'), middle: asks('far') },
  })
  const runId = await desk.start('Go')
  await vi.waitFor(() => expect(peer.calls('SendStreamingMessage')).toHaveLength(1), PATIENCE)
  await desk.workbench.runs.stop(runId)
  late.resolve()
  expect((await desk.settled(runId)).state).toBe('canceled')
  expect(peer.calls('CancelTask').map(({ params }) => params)).toEqual([{ id: 't1' }])
  expect([claimsOf(desk), desk.server.requests.length]).toEqual([[{ nano: 450_000 }], 2])
})

test('Stop reaches a paused task that an earlier process started', async () => {
  const peer = await startPeer({
    SendStreamingMessage: ({ send }) => send(opened, status('INPUT_REQUIRED', 'When?')),
    CancelTask,
  })
  const desk = await openDesk({
    agents: { top: { connections: ['far'] }, far: { url: peer.url } },
    scripts: { top: asks('far') },
  })
  const { runId } = await desk.run()
  await desk.restart()
  await desk.workbench.runs.stop(runId)
  await desk.restart()
  expect([peer.calls('CancelTask').length, claimsOf(desk).length]).toEqual([1, 1])
})

test("the run's time limit cancels the remote task, and a cancel that fails is told", async () => {
  const peer = await startPeer({
    SendStreamingMessage: ({ send }) => send(opened).then(never),
    CancelTask: ({ refuse }) => refuse(-32002, 'Too late'),
  })
  const desk = await deskFor(peer, {}, { limits: { seconds: 1.5 } })
  expect((await desk.run()).state).toBe('failed')
  expect(desk.sql(`select fact ->> 'text' as text from journal where fact ->> 'type' = 'note'`)[0].text).toMatch(
    /may still be working.*Too late/,
  )
})

test.each([
  [report, { unreported: 0, spend: { costNano: 450_000, calls: 2 } }],
  [
    { ...report, costUsd: null },
    { unreported: 0, spend: { basis: 'unknown' } },
  ],
  [{ ...report, costUsd: '-1' }, { unreported: 1 }],
  [{ ...report, calls: 'many' }, { unreported: 1 }],
])('a cost report is a claim, checked and kept out of our own total (%#)', async (given, claims) => {
  const peer = await streaming({
    statusUpdate: { ...status('COMPLETED', 'Done').statusUpdate, metadata: { [COST_EXTENSION]: given } },
  })
  const { root } = await (await deskFor(peer)).run()
  expect(root).toMatchObject({ claims: { tasks: 1, ...claims }, total: { costNano: 0 } })
  expect(peer.calls('SendStreamingMessage')[0].headers['a2a-extensions']).toBe(COST_EXTENSION)
})

test.each([
  ['a web page', ({ response }) => void response.end('<html>'), /not JSON/],
  ['a server error', ({ json }) => json(500, { error: 'Boom' }), /It had an error \(HTTP 500\): Boom/],
  ['an object as text', () => ({ task: task('COMPLETED', { a: 1 } as never) }), /section 4\.1\.6/],
  ['deep nesting', ({ response }) => void response.end('['.repeat(1e5) + ']'.repeat(1e5)), /nested more than 100/],
  ['a huge reply', ({ response }) => void response.end('x'.repeat(33 * 2 ** 20)), /limit of 32 MB/],
  ['a huge event', ({ write }) => write(`data: ${'x'.repeat(33 * 2 ** 20)}`), /limit of 32 MB/],
])('%s fails the task in plain words', async (_, SendStreamingMessage, words) => {
  const { root } = await (await deskFor(await startPeer({ SendStreamingMessage }))).run()
  expect([root.state, root.statusText]).toEqual(['failed', expect.stringMatching(words)])
})
