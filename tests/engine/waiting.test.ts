import { expect, test, vi } from 'vitest'
import { waitingTasks } from '../../agents/domain/run-view.ts'
import { keySlot } from '../../agents/store/secrets.ts'
import { asks, gate, openDesk, PATIENCE, replies, runsModule, wonders } from '../support/desk.ts'

const pair = { manager: { connections: ['a', 'b'] }, a: {}, b: {} }

test('two agents ask at once and, answered in reverse order, each gets its own answer', async () => {
  const desk = await openDesk({
    agents: pair,
    scripts: { manager: asks('a', 'b'), a: wonders('Day?'), b: wonders('Place?') },
  })
  const run = await desk.run()
  expect(run.state).toBe('input-required')
  expect(run.waiting.map(({ agent, wait }) => [agent, wait.question])).toEqual([
    ['a', 'Day?'],
    ['b', 'Place?'],
  ])
  const [a, b] = run.waiting
  expect((await desk.answer(b, 'Oslo')).waiting).toMatchObject([{ id: a.id }])
  await desk.restart()
  const done = await desk.answer(a, 'Friday')
  expect(done.text).toBe('Heard Friday + Heard Oslo')
  expect(Object.keys(done.tasks)).toEqual(Object.keys(run.tasks))
  expect(desk.server.requests).toHaveLength(6)
  const answer = desk.envelopes(run.runId).findLast(({ method }) => method === 'SendMessage')
  expect(answer.body.params.message).toMatchObject({ taskId: a.id, parts: [{ text: 'Friday' }] })
})

test('a sibling carries on while one waits, and an answer from another workbench wakes it at once', async () => {
  const slow = gate()
  const desk = await openDesk({
    agents: { ...pair, a: { then: ['after'] }, after: {} },
    scripts: { manager: asks('a', 'b'), a: wonders('Day?'), b: () => ({ text: 'b', until: slow.promise }) },
  })
  const runId = await desk.start('Go')
  const view = () => desk.workbench.runs.view(runId)
  await vi.waitFor(() => expect(waitingTasks(view())).toHaveLength(1), PATIENCE)
  expect(view().tasks[view().rootTaskId].state).toBe('working')
  const other = desk.open()
  await other.runs.answer(waitingTasks(view())[0].id, { kind: 'text', text: 'Friday' })
  expect(other.busy).toBe(false)
  await vi.waitFor(() => expect(view().edges['connection:manager>a'].state).toBe('completed'), PATIENCE)
  slow.resolve()
  expect((await other.runs.settled(runId)).state).toBe('completed')
})

test('Stop from another workbench reaches the owner of the run', async () => {
  const desk = await openDesk({ agents: { a: {} }, scripts: { a: () => ({ until: gate().promise }) } })
  const runId = await desk.start('Go')
  await desk.open().runs.stop(runId)
  expect((await desk.settled(runId)).state).toBe('canceled')
})

test('two approvals, with a restart between and a double click, run and bill nothing twice', async () => {
  const desk = await openDesk({
    agents: {
      first: { approve: true, then: ['second'] },
      second: { approve: true, fee: 0.5, then: ['third'] },
      third: {},
    },
  })
  const [first] = (await desk.run()).waiting
  expect(first.wait).toMatchObject({ kind: 'approval', output: 'first is done' })
  const clicks = await Promise.allSettled([1, 2].map(() => desk.workbench.runs.answer(first.id, { kind: 'approve' })))
  expect(clicks).toMatchObject([{ status: 'fulfilled' }, { reason: { code: 'not-waiting' } }])
  const [second] = (await desk.settled(clicks[0].value)).waiting
  await desk.restart()
  const run = await desk.answer(second, { kind: 'approve', edit: 'Better words' })
  expect(run.text).toBe('third is done')
  expect(desk.requestsOf('third')[0].prompt).toContain('Better words')
  expect(desk.receipts().map(({ agent }) => agent)).toEqual(['first', 'second', 'third'])
  expect(run.agents.second.feesEarnedNano).toBe(0.5e9)
  desk.expectBooksClosed()
})

test('output that awaits approval is in no envelope, and a refusal rejects the task with its reason', async () => {
  const desk = await openDesk({
    agents: { manager: { connections: ['a'] }, a: { approve: true, fee: 1 } },
    scripts: { manager: asks('a'), a: () => ({ text: 'A secret draft' }) },
  })
  const { waiting } = await desk.run()
  await expect(desk.answer(waiting[0], 'yes')).rejects.toMatchObject({ code: 'bad-input' })
  const run = await desk.answer(waiting[0], { kind: 'refuse', reason: 'Too blunt' })
  expect(run.tasksOf('a')[0]).toMatchObject({ state: 'rejected', statusText: expect.stringContaining('Too blunt') })
  expect(JSON.stringify([desk.envelopes(run.runId), desk.server.requests])).not.toContain('secret')
  expect(desk.wallet('manager').spentNano).toBe(run.agents.manager.spend.costNano)
})

test('`each` asks for one approval per item, however few work at once, and goes on past a refused one', async () => {
  const desk = await openDesk({
    limits: { fanOut: 1 },
    files: { 'list.js': `export default () => ({ rows: ['x', 'y', 'z'] })` },
    agents: {
      list: runsModule('list.js', { then: [{ to: 'one', each: 'rows' }] }),
      one: replies('Dear {{text}}', { approve: true }),
    },
  })
  const [x, y, z] = (await desk.run()).waiting
  await desk.answer(z, { kind: 'approve' })
  await desk.answer(y, { kind: 'refuse', reason: 'Paid' })
  expect((await desk.answer(x, { kind: 'approve' })).text).toMatch(/^Dear x\n\nItem 2: .*refused: Paid\n\nDear z$/)
})

test('a module asks twice and delegates between, and nothing is repeated when it wakes', async () => {
  const desk = await openDesk({
    agents: { m: runsModule('m.js', { connections: ['a'] }), a: {} },
    files: {
      'm.js': `export default async (_, task) => {
        task.write('Booked: ')
        const day = await task.ask('Day?')
        const { text } = await task.delegate('a', day)
        return [day, text, await task.ask('Hour?')].join(', ')
      }`,
    },
  })
  const first = await desk.run()
  const second = await desk.answer(first.waiting[0], 'Friday')
  expect(second.waiting[0].wait.question).toBe('Hour?')
  await desk.restart()
  expect((await desk.answer(second.waiting[0], 'ten')).text).toBe('Booked: Friday, a is done, ten')
  expect(desk.server.requests).toHaveLength(1)
})

test('a waiting run wakes to its team as it was, and can be stopped', async () => {
  const desk = await openDesk({
    agents: { ...pair, a: { fee: 1 } },
    scripts: { manager: asks('a', 'b'), a: wonders('Day?'), b: wonders('Place?') },
  })
  const run = await desk.run()
  await expect(desk.answer(run.root, 'x')).rejects.toMatchObject({ code: 'not-waiting' })
  desk.team.agents = {}
  desk.save()
  expect((await desk.answer(run.waiting[1], 'Oslo')).tasksOf('b')[0].state).toBe('completed')
  await desk.workbench.runs.stop(run.runId)
  expect(await desk.settled(run.runId)).toMatchObject({ state: 'canceled', waiting: [] })
  desk.expectBooksClosed()
})

test('a missing key makes the task auth-required, and it goes on once the key is there', async () => {
  const desk = await openDesk({
    agents: { manager: replies('x', { then: ['a'] }), a: {} },
    model: { apiKeyEnv: 'TEST_KEY' },
  })
  const run = await desk.run()
  expect(run).toMatchObject({ state: 'auth-required', waiting: [{ wait: { kind: 'credential' } }] })
  desk.workbench.secrets.set(keySlot(desk.server.url), 'sk-entered')
  expect((await desk.resume(run.runId)).state).toBe('completed')
  expect(desk.server.requests[0].headers.authorization).toBe('Bearer sk-entered')
})

test('closing during a run leaves it interrupted, and it resumes from its last finished step', async () => {
  let stall = gate().promise
  const desk = await openDesk({
    agents: {
      manager: { connections: ['a', 'b'] },
      a: { fee: 1, connections: ['c', 'd'] },
      b: { fee: 2 },
      c: {},
      d: {},
    },
    scripts: {
      manager: asks('a', 'b'),
      a: asks('c', 'd'),
      b: () => ({ text: 'b', until: stall }),
      c: wonders('Day?'),
      d: () => ({ text: 'd', until: stall }),
    },
  })
  const runId = await desk.start('Go')
  await vi.waitFor(() => {
    const run = desk.workbench.runs.view(runId)
    expect([waitingTasks(run).length, run.agents.b.words, run.agents.d.words]).toEqual([1, 'b', 'd'])
  }, PATIENCE)
  await desk.restart()
  const cutOff = await desk.settled(runId)
  expect(cutOff.state).toBe('interrupted')
  stall = undefined
  const run = await desk.answer(cutOff.waiting[0], 'Friday')
  expect(run).toMatchObject({ text: 'Heard Friday + d + b', agents: { manager: { feesPaidNano: 3e9 } } })
  expect(desk.requestsOf('manager')).toHaveLength(2)
  expect(desk.receipts()).toHaveLength(desk.server.requests.length)
  desk.expectBooksClosed()
})

test('an approver sees all that would go on, and nothing that an edit took out does', async () => {
  const both = `export default () => ({ text: 'Two rows', data: { rows: ['a', 'b'] } })`
  const desk = await openDesk({
    files: { 'both.js': both },
    agents: {
      researcher: { research: true, approve: true, then: ['next'] },
      next: {},
      list: runsModule('both.js', { approve: true, then: [{ to: 'mail', each: 'rows' }] }),
      gate: runsModule('both.js', { approve: true, then: [{ to: 'mail', when: { field: 'x', equals: 1 } }] }),
      mail: replies('Mailed {{text}}'),
    },
    scripts: { researcher: () => ({ text: 'A confidential figure' }) },
  })
  const edit = async (agent, text) =>
    desk.answer((await desk.run('Go', { agent })).waiting[0], { kind: 'approve', edit: text })
  expect(JSON.stringify(desk.envelopes((await edit('researcher', 'Nothing to report')).runId))).not.toContain(
    'confidential',
  )
  expect((await edit('list', '{"rows":["a"]}')).text).toBe('Mailed a')
  expect((await desk.run('Go', { agent: 'gate' })).waiting[0].wait.output).toMatch(/Two rows[\s\S]*"b"/)
  await expect(edit('gate', 'Other words')).rejects.toThrow('as it is')
})

test('a follow-up remembers what was asked, and what was refused and why', async () => {
  const desk = await openDesk({ agents: { a: { approve: true } }, scripts: { a: wonders('Day?') } })
  const asked = await desk.run('Book it')
  await desk.answer((await desk.answer(asked.waiting[0], 'Tuesday')).waiting[0], { kind: 'refuse', reason: 'Too long' })
  await desk.run('Try again', { contextId: asked.contextId })
  expect(
    desk.server.requests
      .at(-1)
      .body.messages.slice(1)
      .map(({ content }) => content),
  ).toEqual([
    'Book it',
    'Day?',
    'Tuesday',
    'Heard Tuesday',
    'I refuse that. Too long',
    '(That task ended as rejected.)',
    'Try again',
  ])
})

test("a task's question can be answered while it works again for a task under it", async () => {
  const slow = gate()
  const desk = await openDesk({
    agents: { manager: { connections: ['b'] }, b: {} },
    scripts: {
      manager: ({ results }) =>
        results.length > 0
          ? { text: results[0] }
          : {
              calls: [
                ['request_input', { question: 'Mine?' }],
                ['ask_b', { message: 'Job' }],
              ],
            },
      b: (heard) => ({ ...wonders('Day?')(heard), until: heard.results.length > 0 ? slow.promise : undefined }),
    },
  })
  const { runId, waiting } = await desk.run()
  for (const task of waiting.toReversed())
    await desk.workbench.runs.answer(task.id, { kind: 'text', text: `For ${task.agent}` })
  slow.resolve()
  expect(await desk.settled(runId)).toMatchObject({ state: 'completed', text: 'For manager' })
})

test('a fee that is given back lets the next item go without a top-up', async () => {
  const desk = await openDesk({
    files: { 'list.js': `export default () => ({ rows: ['x', 'y'] })` },
    agents: {
      list: runsModule('list.js', { wallet: { budget: 0.015 }, then: [{ to: 'one', each: 'rows' }] }),
      one: replies('Dear {{text}}', { approve: true, fee: 0.01 }),
    },
  })
  const first = (await desk.run()).waiting.find(({ agent }) => agent === 'one')
  expect((await desk.answer(first, { kind: 'refuse' })).waiting).toMatchObject([{ wait: { output: 'Dear y' } }])
})
