import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { editProblem, headlineOf, mergeShared } from '../../agents/domain/inbox.ts'
import { asks, gate, openDesk, PATIENCE, replies, wonders } from '../support/desk.ts'

test('every kind of wait is listed, oldest first, with what it takes to answer it, until it is answered', async () => {
  const held = gate()
  const desk = await openDesk({
    agents: {
      boss: { connections: ['fact-checker', 'signer'] },
      'fact-checker': {},
      signer: replies('Signed', { approve: true, name: 'The notary' }),
      poor: { wallet: { budget: 0 } },
      slow: {},
    },
    scripts: {
      boss: asks('fact-checker', 'signer'),
      'fact-checker': wonders('Which edition?'),
      slow: () => ({ text: 'Hm', until: held.promise }),
    },
  })
  const run = await desk.run('Check this', { agent: 'boss' })
  await desk.run('Spend', { agent: 'poor' })
  await desk.start('Dawdle', { agent: 'slow' })
  await desk.restart()

  const { inbox } = desk.workbench
  const items = inbox.list('owner')
  expect(items.map(headlineOf)).toEqual([
    'The notary needs your approval',
    'Fact checker asks',
    'Poor is short of funds',
    'Slow was interrupted',
  ])
  expect(items[1]).toMatchObject({ teamName: 'Test team', teamPath: desk.path, prompt: 'Check this', turn: 0 })
  expect(inbox.inRun(run.runId)).toEqual(items.slice(0, 2))

  await desk.answer({ id: items[1].taskId }, 'The second')
  await desk.workbench.runs.stop(items[3].runId)
  await desk.settled(items[3].runId)
  expect(inbox.list('owner').map(({ wait }) => wait.kind)).toEqual(['approval', 'funds'])
  expect(inbox.counts()).toEqual({ owner: 2, callers: 0 })
})

test('an answer to an earlier wait is not taken for the next one', async () => {
  const desk = await openDesk({ agents: { a: { approve: true } }, scripts: { a: wonders('Day?') } })
  await desk.run()
  const { inbox } = desk.workbench
  const [stale] = inbox.list('owner')
  const run = await desk.answer({ id: stale.taskId }, 'Monday')
  expect(() => inbox.check(stale, { kind: 'approve' })).toThrow('answered elsewhere')
  expect(inbox.list('owner')).toMatchObject([{ turn: run.root.answers.length, wait: { kind: 'approval' } }])
})

test('what another process leaves waiting is told together, and what is gone is not told', async () => {
  const desk = await openDesk({
    agents: { boss: { connections: ['a'] }, a: replies('Done', { approve: true }) },
    scripts: { boss: asks('a', 'a', 'a') },
  })
  const told = []
  onTestFinished(desk.open().inbox.watch(50, (arrived) => told.push(arrived.length)))
  const { runId } = await desk.run()
  const total = () => told.reduce((sum, count) => sum + count, 0)
  await vi.waitFor(() => expect(total()).toBe(3), PATIENCE)
  told.length = 0
  await desk.workbench.runs.stop(runId)
  await vi.waitFor(() => expect(told).toContain(0), PATIENCE)
  expect(total()).toBe(0)
})

test('among ten thousand waiting calls, callers’ questions stay apart and no query reads a whole table', async () => {
  const desk = await openDesk({ agents: { a: {} }, scripts: { a: wonders('Day?') } })
  const { teamId } = await desk.run()
  const { store, inbox } = desk.workbench
  const copy = (table, changes) => {
    const columns = desk.sql(`pragma table_info(${table})`).map(({ name }) => changes[name] ?? name)
    const numbers = 'with recursive n(i) as (select 1 union all select i + 1 from n where i < 10000)'
    store.sql(`${numbers} insert into ${table} select ${columns} from n, ${table}`).run()
  }
  const call = { id: `'call-' || i`, caller: `'caller:acme'` }
  const approval = `'{"kind":"approval","question":"Fine?","output":"Yes"}'`
  store.write(() => {
    copy('runs', { ...call, root_task_id: call.id })
    copy('tasks', { ...call, run_id: call.id, wait: `iif(i % 2, wait, ${approval})` })
  })

  const asked = vi.spyOn(store, 'sql')
  expect(inbox.counts()).toEqual({ owner: 5001, callers: 5000 })
  expect(inbox.list('callers', 50).map(headlineOf)).toEqual(Array(50).fill('A asks acme'))
  const [counting, listing] = asked.mock.calls.map(([text]) => text)
  for (const text of [counting, listing.replace(/@\w+/g, '1')]) {
    const plan = desk.sql(`explain query plan ${text}`).map(({ detail }) => detail)
    expect(plan.join('\n')).toMatch(/SEARCH tasks USING (COVERING )?INDEX tasks_waiting/)
    expect(plan.filter((step) => /^SCAN (tasks|runs|journal|t|r|v)$/.test(step))).toEqual([])
  }
  const { open, latest } = inbox.calls(teamId)
  expect(open[0]).toMatchObject({ caller: 'caller:acme', needs: 'approval' })
  expect(latest).toHaveLength(1)
})

test('tasks short of the same money share one request, for the sum', async () => {
  const shortfall = fc.record({
    scope: fc.constantFrom('wallet', 'run', 'folder'),
    agent: fc.constantFrom('a', 'b'),
    neededNano: fc.integer({ min: 1, max: 1e12 }),
  })
  const sum = (items) => items.reduce((total, { wait }) => total + wait.shortfall.neededNano, 0)
  const property = fc.property(fc.array(shortfall), (shortfalls) => {
    const items = shortfalls.map((shortfall) => ({ wait: { kind: 'funds', shortfall } }))
    const merged = [...mergeShared(items).values()]
    expect(sum(merged)).toBe(sum(items))
    expect(merged.length).toBeLessThanOrEqual(4)
  })
  await fc.assert(property, { seed: 1 })
})

test('an edit of a tool call must be a JSON object, of data any JSON, and of text anything', () => {
  expect(editProblem({ tool: 'write' }, '{"path": }')).toMatch('not valid JSON')
  expect(editProblem({ tool: 'write' }, '[]')).toMatch('JSON object')
  expect(editProblem({ json: true }, '[]')).toBeUndefined()
  expect(editProblem({}, '{')).toBeUndefined()
})
