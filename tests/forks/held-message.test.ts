import { expect, test } from 'vitest'
import { UNSOURCED_NOTICE } from '../../agents/work/grounding.ts'
import { asks, openDesk, runsModule, unquote } from '../support/desk.ts'

const repeats = ({ prompt }) => ({ text: `Got ${unquote(prompt)}` })

test('a delegation on a paused edge reaches its agent only as a person lets it through, after a restart too', async () => {
  const desk = await openDesk({
    agents: { manager: { connections: [{ to: 'a', pause: true }, 'b'] }, a: {}, b: {} },
    scripts: { manager: asks('a', 'b'), a: repeats },
  })
  const { waiting, tasksOf } = await desk.run()
  expect(waiting).toMatchObject([{ agent: 'a', wait: { kind: 'approval', held: true, output: 'Job 1' } }])
  expect(tasksOf('b')[0].state).toBe('completed')
  expect(desk.requestsOf('a')).toEqual([])

  await desk.restart()
  const run = await desk.answer(waiting[0], { kind: 'approve', edit: 'A better job' })
  expect(run.text).toBe('Got A better job + b is done')
  expect(run.tasksOf('a')[0].request).toBe('A better job')
  expect(desk.workbench.forks.pointAt(waiting[0].id).message).toBe('A better job')
})

test('each item on a paused edge is held by itself; data is edited as JSON, and a refusal earns no fee', async () => {
  const desk = await openDesk({
    files: { 'list.js': 'export default () => ({ rows: [{ n: 1 }, { n: 2 }] })' },
    agents: { list: runsModule('list.js', { then: [{ to: 'a', each: 'rows', pause: true }] }), a: { fee: 0.1 } },
    scripts: { a: repeats },
  })
  const [one, two] = (await desk.run()).waiting
  await expect(desk.answer(one, { kind: 'approve', edit: 'nine' })).rejects.toThrow(/not valid JSON/)
  await desk.answer(one, { kind: 'approve', edit: '{"n": 9}' })
  const run = await desk.answer(two, { kind: 'refuse', reason: 'Not this one' })
  expect(run.text).toContain('Got {"n":9}')
  expect(run.tasksOf('a')[1]).toMatchObject({ state: 'rejected', statusText: expect.stringContaining('Not this one') })
  expect(desk.requestsOf('a')).toHaveLength(1)
  expect(run.agents.a.feesEarnedNano).toBe(100_000_000)
  desk.expectBooksClosed()
})

test('research that no search backs still says so after its message is edited, on the way or in a fork', async () => {
  const desk = await openDesk({ agents: { a: { research: true, then: [{ to: 'writer', pause: true }] }, writer: {} } })
  const [held] = (await desk.run()).waiting
  expect((await desk.answer(held, { kind: 'approve', edit: 'Shorter notes' })).text).toContain(UNSOURCED_NOTICE)
  const fork = await desk.settled(await desk.workbench.forks.fork({ taskId: held.id, message: 'Other notes' }))
  expect((await desk.answer(fork.waiting[0], { kind: 'approve' })).text).toContain(UNSOURCED_NOTICE)
})
