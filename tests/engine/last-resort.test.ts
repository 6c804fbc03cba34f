import { expect, onTestFinished, test, vi } from 'vitest'
import { asks, openDesk, wonders } from '../support/desk.ts'

/** A manager whose delegate `a` charges a fee, in a database that refuses one ending of that delegate's task. */
async function refusing(state, script = undefined) {
  const desk = await openDesk({
    agents: { manager: { connections: ['a', 'b'] }, a: { fee: 0.1 }, b: {} },
    scripts: { manager: asks('a', 'b'), a: script },
  })
  const logged = vi.spyOn(console, 'error').mockReturnValue()
  onTestFinished(() => logged.mockRestore())
  const trigger = `create temp trigger refuse before update on tasks when new.agent = 'a' and new.state = '${state}'
                   begin select raise(abort, 'not this ending'); end`
  desk.workbench.store.run(trigger, [])
  return desk
}

test('an ending that cannot be written fails only its own task, which earns no fee', async () => {
  const desk = await refusing('completed')
  const run = await desk.run()
  expect(run).toMatchObject({ state: 'completed', text: expect.stringMatching(/not this ending.*b is done/s) })
  expect(run.tasksOf('a')[0].state).toBe('failed')
  expect(run.agents.a.feesEarnedNano).toBe(0)
  desk.expectBooksClosed()
})

test('a run is stopped even where a task in it cannot be written as canceled', async () => {
  const desk = await refusing('canceled', wonders('Which?'))
  const { runId } = await desk.run()
  await desk.workbench.runs.stop(runId)
  const run = await desk.settled(runId)
  expect([run.state, run.tasksOf('a')[0].state]).toEqual(['canceled', 'failed'])
  desk.expectBooksClosed()
})
