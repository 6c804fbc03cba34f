import { expect, test } from 'vitest'
import { serveDesk } from '../interop/served.ts'
import { cliFor } from '../support/cli.ts'
import { asks, openDesk, replies } from '../support/desk.ts'

test('fork and retry work from the command line', async () => {
  let broken = true
  const desk = await openDesk({
    agents: { a: { then: ['b'] }, b: {} },
    scripts: { b: ({ prompt }) => (broken ? { error: { status: 400 } } : { text: prompt }) },
  })
  const cli = cliFor(desk)
  const failed = await desk.run()
  broken = false
  const retried = (await cli('retry', failed.runId, '--json')).json()
  expect(retried).toMatchObject({ state: 'completed', agents: { a: { calls: 0 }, b: { calls: 1 } } })

  const [forked, noAgent, noStep] = await Promise.all([
    cli('fork', retried.runId, '--at', 'b', '--message', 'Other words', '--json'),
    cli('fork', retried.runId, '--at', 'nobody'),
    cli('fork', retried.runId, '--step', '4'),
  ])
  expect(forked.json()).toMatchObject({
    text: expect.stringContaining('Other words'),
    forkOf: { runId: retried.runId },
  })
  expect(noAgent).toMatchObject({ status: 2, stderr: expect.stringContaining('These did: a, b') })
  expect(noStep).toMatchObject({ status: 2, stderr: expect.stringContaining('1  model test-model') })
})

test('a remote agent gets a held message only as edited, and a fork does not ask it again', async () => {
  const far = await serveDesk({ agents: { echo: replies('Far got {{text}}') } })
  const { token } = await far.addCaller('near')
  const desk = await openDesk({
    agents: {
      manager: { connections: [{ to: 'far', pause: true }, 'b'] },
      far: { url: far.served.url, tokenEnv: 'FAR', model: undefined, instructions: undefined },
      b: {},
    },
    scripts: { manager: asks('far', 'b') },
    env: { FAR: token },
  })
  const { waiting } = await desk.run()
  expect(far.sql('select id from runs')).toEqual([])
  const first = await desk.answer(waiting[0], { kind: 'approve', edit: 'less' })
  const second = await desk.settled(await desk.workbench.forks.fork({ taskId: first.tasksOf('b')[0].id }))
  expect([first.text, second.text]).toEqual(Array(2).fill('Far got less + b is done'))
  expect(far.sql('select id from runs')).toHaveLength(1)
})

test("an outside caller neither sees nor delivers a held message, and the owner's fork is not theirs", async () => {
  const desk = await serveDesk({
    agents: { manager: { connections: [{ to: 'a', pause: true }] }, a: { callersApprove: true } },
    scripts: { manager: asks('a') },
  })
  const caller = await desk.addCaller('visitor')
  const { task } = (await caller.send('Go')).result
  expect(task.status.message.parts[0].text).toContain('from the owner')
  expect((await caller.send('approve', { taskId: task.id })).error).toBeDefined()
  expect(desk.requestsOf('a')).toEqual([])

  const forked = await desk.settled(await desk.workbench.forks.fork({ taskId: task.id }))
  expect(forked.caller).toBe('user')
  expect((await caller.rpc('GetTask', { id: forked.rootTaskId })).error).toBeDefined()
})
