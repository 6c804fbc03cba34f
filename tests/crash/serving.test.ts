import { expect, onTestFinished, test, vi } from 'vitest'
import { resumeCalls } from '../../agents/serving/resume-calls.ts'
import { Serving } from '../../main/server/serving.ts'
import { gate, openDesk, PATIENCE } from '../support/desk.ts'
import { launchServer, messageWith, post } from './victim.ts'

async function slowDesk() {
  const held = gate()
  const desk = await openDesk({ agents: { a: {} }, scripts: { a: () => ({ text: 'Done', until: held.promise }) } })
  const heard = (count) => vi.waitFor(() => expect(desk.server.requests).toHaveLength(count), PATIENCE)
  const states = () =>
    Object.fromEntries(desk.sql('select prompt, state from runs').map((run) => [run.prompt, run.state]))
  return { desk, held, heard, states }
}

function visitAs({ workbench, load }, name) {
  const request = { method: 'Any', body: {}, carriage: { binding: 'JSONRPC' } }
  return workbench.reception.visit({ loaded: load(), agent: 'a', caller: workbench.callers.find(name), request })
}

/** A new caller sends its name. */
function callAs(desk, name) {
  desk.workbench.callers.add(name)
  return visitAs(desk, name).send({ ...messageWith(name), configuration: { returnImmediately: true } })
}

test("a server that was killed finishes its callers' tasks by itself, and leaves the user's own", async () => {
  const { desk, held, heard, states } = await slowDesk()
  await desk.start('Mine')
  const first = launchServer(desk.dataDir, desk.path)
  const params = messageWith('Theirs')
  post(await first.url(), 'a', 'SendMessage', params).catch(() => {})
  await heard(2)
  first.kill()
  await Promise.all([first.ended, desk.restart()])
  held.resolve()

  // A caller that got no reply sends the same message again, and gets the task that it had.
  const response = await post(await launchServer(desk.dataDir, desk.path).url(), 'a', 'SendMessage', params)
  expect((await response.json()).result.task.status.state).toBe('TASK_STATE_COMPLETED')
  expect(states()).toEqual({ Mine: 'interrupted', Theirs: 'completed' })
  expect(desk.server.requests).toHaveLength(3)
})

test('a run that is cut off three times without getting on waits for the user, as does that of a revoked caller', async () => {
  const { desk, held, heard, states } = await slowDesk()
  for (const name of ['Stuck', 'Revoked']) await callAs(desk, name)
  await heard(2)
  desk.workbench.callers.revoke('Revoked')
  for (const requests of [3, 4, 4, 4]) {
    await desk.restart()
    const serving = new Serving(desk.workbench)
    onTestFinished(() => serving.close())
    await serving.start({ path: desk.path, port: 0, allowOrigins: [] })
    await heard(requests)
    await serving.close()
  }
  expect(states()).toEqual({ Stuck: 'interrupted', Revoked: 'interrupted' })
  const [{ id }] = desk.sql(`select id from runs where prompt = 'Stuck'`)
  held.resolve()
  const run = await desk.resume(id)
  expect([run.state, run.notes.filter(({ text }) => text.includes('3 times')).length]).toEqual(['completed', 1])
})

test('a server that starts with its client resumes a task when that is asked after, and no other', async () => {
  const { desk, held, heard, states } = await slowDesk()
  const [wanted] = [await callAs(desk, 'Wanted'), await callAs(desk, 'Forgotten')]
  await heard(2)
  await desk.restart()
  held.resolve()
  const stop = new AbortController()
  onTestFinished(() => stop.abort())
  resumeCalls(desk.workbench, desk.load(), 'when-asked', stop.signal)
  visitAs(desk, 'Wanted').get(wanted)
  await vi.waitFor(() => expect(states()).toEqual({ Wanted: 'completed', Forgotten: 'interrupted' }), PATIENCE)
})
