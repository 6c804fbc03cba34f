import { expect, test, vi } from 'vitest'
import { asks, gate, openDesk, PATIENCE, runsModule } from '../support/desk.ts'

const retry = async (desk, task) => desk.settled(await desk.workbench.forks.retry(task.id))
const asked = (desk) => desk.server.requests.splice(0).map(({ system }) => system.split('\n')[0])
const failsOnce = (first = { error: { status: 400 } }) => vi.fn(() => undefined).mockReturnValueOnce(first)

test('retrying a run goes on from the stage that failed', async () => {
  const desk = await openDesk({
    agents: { a: { then: ['b'] }, b: { then: ['c'] }, c: { then: ['d'] }, d: {} },
    scripts: { c: failsOnce() },
  })
  const first = await desk.run()
  expect([first.state, asked(desk)]).toEqual(['failed', ['a', 'b', 'c']])
  const second = await retry(desk, first.root)
  expect([second.text, asked(desk)]).toEqual(['d is done', ['c', 'd']])
  expect(second.forkOf.kind).toBe('retry')
  desk.expectBooksClosed()
})

test("an answer that was cut off is asked for again, with today's settings", async () => {
  const desk = await openDesk({
    agents: { manager: { connections: ['a'], maxOutputTokens: 10 }, a: {} },
    scripts: {
      manager: (heard) =>
        heard.results.length > 0 && JSON.stringify(heard.body).includes('tokens":10')
          ? { text: 'Half', finish: 'length' }
          : asks('a')(heard),
    },
  })
  const first = await desk.run()
  expect(first.root.statusText).toContain('cut off')
  asked(desk)
  desk.team.agents.manager.maxOutputTokens = 500
  desk.save()
  expect([(await retry(desk, first.root)).text, asked(desk)]).toEqual(['a is done', ['manager']])
})

test('retrying a delegate that failed in a finished run does it and what heard of it again', async () => {
  const desk = await openDesk({
    agents: { manager: { connections: ['a', 'b'] }, a: {}, b: {} },
    scripts: { manager: asks('a', 'b'), a: failsOnce() },
  })
  const first = await desk.run()
  asked(desk)
  const second = await retry(desk, first.tasksOf('a')[0])
  expect([second.text, asked(desk)]).toEqual(['a is done + b is done', ['a', 'manager']])
})

test('retrying one item leaves the others, even a failed one, as they were', async () => {
  let broken = true
  const desk = await openDesk({
    files: { 'list.js': 'export default () => ({ rows: [1, 2, 3] })' },
    agents: { list: runsModule('list.js', { then: [{ to: 'item', each: 'rows' }] }), item: {} },
    scripts: { item: ({ prompt }) => (broken && !prompt.includes('1') ? { error: { status: 400 } } : undefined) },
  })
  const first = await desk.run()
  broken = false
  asked(desk)
  const second = await retry(desk, first.tasksOf('item')[1])
  expect(asked(desk)).toEqual(['item'])
  expect(second.tasksOf('item').map(({ state }) => state)).toEqual(['completed', 'completed', 'failed'])
})

test('a stopped run is carried on, and a refused output is offered again', async () => {
  const held = gate()
  const desk = await openDesk({
    agents: { manager: { connections: ['quick', 'slow'], approve: true }, quick: {}, slow: {} },
    scripts: { manager: asks('quick', 'slow'), slow: failsOnce({ text: 'So', until: held.promise }) },
  })
  const runId = await desk.start('Go')
  const states = () => Object.values(desk.workbench.runs.view(runId).tasks).map(({ state }) => state)
  await vi.waitFor(() => expect([states()[1], desk.requestsOf('slow').length]).toEqual(['completed', 1]), PATIENCE)
  await desk.workbench.runs.stop(runId)
  asked(desk)

  const second = await retry(desk, (await desk.settled(runId)).root)
  expect(asked(desk)).toEqual(['slow', 'manager'])
  const refused = await desk.answer(second.root, { kind: 'refuse' })
  const third = await retry(desk, refused.root)
  expect((await desk.answer(third.root, { kind: 'approve' })).text).toBe('quick is done + slow is done')
  expect(asked(desk)).toEqual([])
  desk.expectBooksClosed()
})
