import { writeFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { asks, gate, openDesk, PATIENCE, replies, runsModule, unquote } from '../support/desk.ts'

const files = { 'data.js': 'export default ({ text }) => JSON.parse(text)' }

test('branches run in parallel, and a join gets their outputs in file order, labelled', async () => {
  const second = gate()
  const desk = await openDesk({
    agents: { head: { then: ['right', 'left'] }, left: { then: ['join'] }, right: { then: ['join'] }, join: {} },
    scripts: {
      left: () => ({ text: 'L', until: second.promise }),
      right: () => {
        second.resolve()
        return { text: 'R' }
      },
      join: ({ prompt }) => ({ text: unquote(prompt) }),
    },
  })
  const run = await desk.run()
  expect(run.text).toBe('From left:\n\nL\n\nFrom right:\n\nR')
  expect(run.tasksOf('join')).toMatchObject([{ senders: ['left', 'right'], via: 'then' }])
  expect(run.root.draft).toBe('head is done')
  expect(run.edges['then:right>join'].sent).toBe(1)
})

test('a delegate with a pipeline answers its caller with the last stage, once for each message', async () => {
  const desk = await openDesk({
    agents: {
      manager: { connections: ['writer'] },
      writer: replies('draft of {{text}}', { then: ['editor'] }),
      editor: replies('edited {{text}}'),
    },
    scripts: { manager: asks('writer', 'writer') },
  })
  expect((await desk.run()).text).toBe('edited draft of Job 1 + edited draft of Job 2')
})

test('a false `when` skips a stage and all behind it, and a join waits only for edges that fire', async () => {
  const when = (equals) => ({ field: 'verdict', equals })
  const desk = await openDesk({
    files,
    agents: {
      judge: runsModule('data.js', {
        then: [
          { to: 'audit', when: when('dispute') },
          { to: 'pay', when: when('fine') },
        ],
      }),
      audit: { then: ['report'] },
      pay: { then: ['report'] },
      report: {},
    },
  })
  expect(Object.keys((await desk.run('{"verdict":"fine"}')).agents)).toEqual(['judge', 'pay', 'report'])
  expect(await desk.run('{"verdict":"other"}')).toMatchObject({ state: 'completed', text: '{"verdict":"other"}' })
})

test('a failed stage fails the pass and stops its other branches', async () => {
  const desk = await openDesk({
    agents: { head: { then: ['bad', 'slow'] }, bad: {}, slow: {} },
    scripts: { bad: () => ({ error: { status: 400, message: 'Broken' } }), slow: () => ({ until: gate().promise }) },
  })
  const run = await desk.run()
  expect(run.root).toMatchObject({ state: 'failed', statusText: expect.stringMatching(/Bad failed.*Broken/) })
  expect(run.tasksOf('slow')[0].state).toBe('canceled')
  desk.expectBooksClosed()
})

test('`each` works on a few items at a time, gathers them in order and reports a failed one', async () => {
  const gates = Array.from({ length: 5 }, gate)
  const desk = await openDesk({
    files,
    limits: { fanOut: 2 },
    agents: { list: runsModule('data.js', { then: [{ to: 'one', each: 'rows' }] }), one: {} },
    scripts: {
      one: ({ prompt }) => {
        const { n } = JSON.parse(unquote(prompt))
        return n === 3 ? { error: { status: 400, message: 'Broken' } } : { text: `item ${n}`, until: gates[n].promise }
      },
    },
  })
  const runId = await desk.start(JSON.stringify({ rows: gates.map((_, n) => ({ n })) }))
  await vi.waitFor(() => expect(desk.server.requests).toHaveLength(2), PATIENCE)
  expect(desk.workbench.runs.view(runId).agents.one.tasks).toBe(2)
  for (const { resolve } of gates.slice(1)) resolve()
  await vi.waitFor(() => expect(desk.server.bills).toHaveLength(3), PATIENCE)
  gates[0].resolve()
  const run = await desk.settled(runId)
  expect(run.state).toBe('completed')
  expect(run.text).toMatch(/^item 0\n\nitem 1\n\nitem 2\n\nItem 4: .*failed.*Broken.*\n\nitem 4$/)
})

test('`each` completes on an empty list, names a missing one, and refuses one past the limit before it starts', async () => {
  const desk = await openDesk({
    files,
    limits: { tasks: 3 },
    agents: { list: runsModule('data.js', { then: [{ to: 'one', each: 'rows' }] }), one: {} },
  })
  expect((await desk.run('{"rows":[]}')).state).toBe('completed')
  expect((await desk.run('{"items":[1]}')).root.statusText).toMatch(/"rows".*no such list/)
  expect((await desk.run('{"rows":[1,2,3]}')).root.statusText).toContain('limits.tasks')
  expect(desk.server.requests).toEqual([])
})

test('a pipeline cannot lead back to an agent above it', async () => {
  const desk = await openDesk({
    agents: { manager: { connections: ['a'] }, a: { then: ['manager'] } },
    scripts: { manager: asks('a') },
  })
  expect((await desk.run()).tasksOf('a')[0].statusText).toContain('manager → a → manager')
})

test('after `each`, `when` and `each` look at every item, and what goes no further is in the answer', async () => {
  const desk = await openDesk({
    files,
    agents: {
      list: runsModule('data.js', { then: [{ to: 'judge', each: 'rows' }] }),
      judge: runsModule('data.js', { then: [{ to: 'audit', each: 'points', when: { field: 'bad', equals: true } }] }),
      audit: replies('Audit {{text}}'),
    },
  })
  const rows = [{ bad: false }, { bad: true, points: ['a', 'b'] }, { bad: true, points: ['c'] }].map((row) =>
    JSON.stringify(row),
  )
  expect((await desk.run(JSON.stringify({ rows }))).text).toBe('{"bad":false}\n\nAudit a\n\nAudit b\n\nAudit c')
  expect((await desk.run('{"rows":["{}"]}')).notes).toMatchObject([
    { text: expect.stringMatching(/Audit was skipped.*"bad"/) },
  ])
})

test('a stage is not paid to read nothing, and failed items reach the caller whatever follows them', async () => {
  const desk = await openDesk({
    files,
    agents: {
      list: runsModule('data.js', { then: [{ to: 'one', each: 'rows' }] }),
      one: runsModule('data.js', { then: ['sum'] }),
      sum: {},
    },
  })
  expect((await desk.run('{"rows":[]}')).state).toBe('completed')
  expect((await desk.run('{"rows":["broken"]}')).text).toMatch(/^Item 1: .*failed/)
  expect(desk.server.requests).toEqual([])
  const run = await desk.run('{"rows":["broken","1"]}')
  expect([run.text, run.notes[0].text]).toEqual([
    expect.stringMatching(/^Item 1: .*\n\nsum is done$/),
    expect.stringContaining('1 of 2 items'),
  ])
})

test('ids that are whole numbers keep their file order at a join, also once the run has slept', async () => {
  const desk = await openDesk({ agents: {} })
  const stage = (id, more) => `  ${id}: ${JSON.stringify(replies(`I am ${id}`, more))}\n`
  const sources = ['b', '10', '2']
  const stages = sources.map((id) => stage(id, { then: ['join'] })).join('')
  const ends = [stage('head', { then: sources, approve: true }), `  join: ${JSON.stringify(replies('{{text}}'))}\n`]
  writeFileSync(desk.path, `switchboard: 1\nname: Numbers\nagents:\n${ends.join(stages)}`)
  const { waiting } = await desk.run()
  await desk.restart()
  const run = await desk.answer(waiting[0], { kind: 'approve' })
  expect(run.text.match(/(?<=I am )\w+/g)).toEqual(sources)
  const fork = await desk.settled(await desk.workbench.forks.fork({ taskId: run.tasksOf('join')[0].id, current: true }))
  expect(fork.tasksOf('join')[0].senders).toEqual(sources)
})
