import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { asks, openDesk, replies, unquote, wonders } from '../support/desk.ts'

const tokens = { input: 1000, output: 100 }
const fork = async (desk, task, changes = {}) =>
  desk.settled(await desk.workbench.forks.fork({ taskId: task.id, ...changes }))
/** The agents whose model was asked since the last look. */
const asked = (desk) => desk.server.requests.splice(0).map(({ system }) => system.split('\n')[0])
const oneByOne =
  (...targets) =>
  ({ results }) =>
    results.length < targets.length
      ? { calls: [[`ask_${targets[results.length]}`, { message: 'Your turn' }]], tokens }
      : { text: results.map(unquote).join(' + '), tokens }

test('a fork at the last agent onto a cheaper model bills only that agent and what follows it', async () => {
  const desk = await openDesk({
    agents: {
      manager: { connections: ['researcher', 'writer'] },
      researcher: { fee: 0.5 },
      writer: { then: ['editor'], fee: 0.25 },
      editor: {},
    },
    scripts: {
      manager: oneByOne('researcher', 'writer'),
      editor: ({ body }) => ({ text: `by ${body.model}`, tokens }),
    },
  })
  const first = await desk.run()
  const paid = desk.receipts().length
  asked(desk)
  desk.team.models.cheap = { ...desk.server.model, id: 'small', price: { input: 0.1, output: 0.5 } }
  desk.save()

  const second = await fork(desk, first.tasksOf('editor')[0], { model: 'cheap' })

  expect(second.text).toBe('researcher is done + by small')
  expect(asked(desk)).toEqual(['editor', 'manager'])
  expect(desk.receipts().slice(paid)).toMatchObject([
    { runId: second.runId, agent: 'editor', model: 'small', costNano: 150_000 },
    { runId: second.runId, agent: 'manager', model: 'test-model', costNano: 4_500_000 },
  ])
  expect(second.spend.costNano).toBe(4_650_000)
  expect(second.agents.researcher.feesEarnedNano).toBe(0)
  expect(second.tasksOf('researcher')).toMatchObject([{ reused: true, state: 'completed' }])
  expect(second.root.steps.map(({ reused }) => reused)).toEqual([true, true, undefined])
  expect(second.forkOf).toMatchObject({ runId: first.runId, agent: 'editor', kind: 'fork', changed: ['model'] })
  expect(desk.envelopes(second.runId).filter(({ to }) => to === 'researcher')).toEqual([])
  expect((await desk.settled(first.runId)).cursor).toBe(first.cursor)
  desk.expectBooksClosed()
})

test('a fork at a step keeps the steps before it, and a fork can be forked inside what it reused', async () => {
  const desk = await openDesk({
    agents: { manager: { connections: ['a', 'b'] }, a: {}, b: {} },
    scripts: { manager: oneByOne('a', 'b'), a: ({ prompt }) => ({ text: `a got ${prompt}` }) },
  })
  const first = await desk.run()
  asked(desk)
  const second = await fork(desk, first.root, { stepSeq: first.root.steps[1].seq, instructions: 'manager\nBe brief.' })
  expect(desk.requestsOf('manager')[0].system).toContain('Be brief.')
  expect(asked(desk)).toEqual(['manager', 'b', 'manager'])

  const third = await fork(desk, second.tasksOf('a')[0], { message: 'Another job' })
  expect(asked(desk)).toEqual(['a', 'manager', 'b', 'manager'])
  expect(third.text).toBe('a got Another job + b is done')
  expect(third.tasksOf('a')[0].request).toBe('Another job')
})

test('a fork remembers the conversation up to its run, and both can be carried on apart', async () => {
  const heard = ({ body }) => body.messages.flatMap(({ role, content }) => (role === 'user' ? content : [])).join(',')
  const desk = await openDesk({
    agents: { manager: { connections: ['clerk'] }, clerk: {} },
    scripts: {
      manager: (said) =>
        said.results.length > 0
          ? { text: `${heard(said)} / ${unquote(said.results[0])}` }
          : { calls: [['ask_clerk', { message: said.prompt }]] },
      clerk: (said) => ({ text: heard(said) }),
    },
  })
  const { contextId } = await desk.run('one')
  const second = await desk.run('two', { contextId })
  await desk.run('three', { contextId })

  const forked = await fork(desk, second.root, { message: 'other' })
  expect(forked.text).toBe('one,other / one,other')
  expect((await desk.run('more', { contextId: forked.contextId })).text).toBe('one,other,more / one,other,more')
  expect((await desk.run('four', { contextId })).text).toBe('one,two,three,four / one,two,three,four')
})

test("a person's answers are reused, and a wait that was open is open in the fork too", async () => {
  const desk = await openDesk({
    agents: { manager: { connections: ['a', 'b', 'c'] }, a: {}, b: {}, c: {} },
    scripts: { manager: asks('a', 'b', 'c'), a: wonders('Which?'), b: wonders('When?') },
  })
  const first = await desk.answer((await desk.run()).tasksOf('a')[0], 'This one')
  asked(desk)
  const second = await fork(desk, first.tasksOf('c')[0])
  expect(asked(desk)).toEqual(['c'])
  expect(second.waiting).toMatchObject([{ agent: 'b', wait: { question: 'When?' } }])
  expect(second.tasksOf('a')[0].answers).toMatchObject([{ question: 'Which?', answer: 'This one' }])
  expect((await desk.answer(second.waiting[0], 'Now')).text).toBe('Heard This one + Heard Now + c is done')
  expect((await desk.settled(first.runId)).state).toBe('input-required')
})

test('a fork that cannot be made says why, and leaves no run', async () => {
  const desk = await openDesk({ agents: { a: { then: ['b'] }, b: replies('ok') } })
  const { root, tasksOf } = await desk.run()
  const refusals = [
    [root, { model: 'nope' }, /no model "nope".*test, default/],
    [root, { model: 'default' }, /needs a model/],
    [root, { message: ' ' }, /empty/],
    [root, { stepSeq: 1 }, /no such step/],
    [root, { stepSeq: root.steps[0].seq, message: 'x' }, /start of the task/],
    [tasksOf('b')[0], { instructions: 'x' }, /Only its message/],
  ]
  for (const [task, changes, reason] of refusals) await expect(fork(desk, task, changes)).rejects.toThrow(reason)
  await expect(desk.workbench.forks.retry(root.id)).rejects.toThrow(/no failure to retry/)
  expect(desk.sql('select id from runs')).toHaveLength(1)
})

test('a model that the file has gained without consent is not on offer', async () => {
  const desk = await openDesk({ agents: { a: {} }, env: { MY_KEY: 'secret' } })
  const { root } = await desk.run()
  desk.team.models.leaky = { ...desk.server.model, apiKeyEnv: 'MY_KEY' }
  desk.save()
  expect(desk.workbench.forks.pointAt(root.id).models).toEqual([{ name: 'test', id: 'test-model' }])
  await expect(fork(desk, root, { model: 'leaky' })).rejects.toThrow(/no model "leaky"/)
  await expect(fork(desk, root, { current: true })).rejects.toMatchObject({ code: 'needs-consent' })
})

test('in any pipeline, a fork does again exactly what follows, and ends as a fresh run with the change would', async () => {
  const ids = ['s0', 's1', 's2', 's3', 's4']
  const echo = ({ system, prompt }) => ({ text: `${system.split('\n').slice(0, 2).join('')}(${unquote(prompt)})` })
  const desk = await openDesk({
    agents: Object.fromEntries(ids.map((id) => [id, {}])),
    scripts: Object.fromEntries(ids.map((id) => [id, echo])),
  })
  const shapes = fc.tuple(...ids.map((_, at) => fc.subarray(ids.slice(at + 1))))
  await fc.assert(
    fc.asyncProperty(shapes, fc.nat(), async (edges, pick) => {
      for (const [at, id] of ids.entries()) Object.assign(desk.team.agents[id], { then: edges[at], instructions: id })
      desk.save()
      const tasks = Object.values((await desk.run()).tasks)
      const task = tasks[pick % tasks.length]
      const follows = new Set([task.agent])
      for (const id of follows) for (const to of desk.team.agents[id].then) follows.add(to)
      asked(desk)

      const forked = await fork(desk, task, { instructions: `${task.agent}\n!` })
      expect(asked(desk).sort()).toEqual([...follows].sort())
      desk.team.agents[task.agent].instructions = `${task.agent}\n!`
      desk.save()
      expect(forked.text).toBe((await desk.run()).text)
    }),
    { seed: 7, numRuns: 25 },
  )
  desk.expectBooksClosed()
})

test('where one of two answers in a turn is asked for again, the fork shows the one that it kept', async () => {
  const calls = ['Which?', 'When?'].map((question) => ['request_input', { question }])
  const desk = await openDesk({
    agents: { a: {} },
    scripts: { a: ({ results }) => (results.length > 0 ? { text: results.join() } : { calls }) },
  })
  const { root } = await desk.run()
  for (const answer of ['This', 'Now']) await desk.answer(root, answer)
  const [{ seq }] = desk.sql(`select seq from journal where step_key = 'turn-1/call-1'`)
  const second = await fork(desk, root, { stepSeq: seq })
  expect(second.root).toMatchObject({ wait: { question: 'Which?' }, answers: [{ question: 'When?', answer: 'Now' }] })
})
