import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { measureCells, verdictOf } from '../../agents/domain/comparison-words.ts'
import { compareRunViews } from '../../agents/domain/run-comparison.ts'
import { taskFigures } from '../../agents/domain/run-figures.ts'
import { diffTexts } from '../../renderer/ui/text-diff.ts'
import { asks, openDesk } from '../support/desk.ts'

const rowOf = ({ agents }, agent, measure) =>
  measureCells(
    agents.find((pair) => pair.agent === agent),
    measure,
    String,
  )
const treeOf = ({ tasks }) => tasks.map((pair) => `${pair.depth} ${(pair.a ?? pair.b).agent}: ${verdictOf(pair)}`)

test('tasks pair up whatever their order, and an unknown cost gives no difference', async () => {
  const ask = (agent, message) => [`ask_${agent}`, { message }]
  const plans = {
    One: [ask('scout', 'North'), ask('scout', 'South'), ask('clerk', 'File')],
    Two: [ask('guest', 'Visit'), ask('scout', 'South'), ask('scout', 'North')],
  }
  const desk = await openDesk({
    agents: { manager: { connections: ['scout', 'clerk', 'guest'] }, scout: {}, clerk: {}, guest: {} },
    scripts: {
      manager: ({ prompt, results }) => (results.length > 0 ? { text: prompt } : { calls: plans[prompt] }),
      clerk: () => ({ text: 'Filed', tokens: { input: 500, output: 100 } }),
    },
  })
  const [a, b] = [await desk.run('One'), await desk.run('Two')]
  Object.assign(b.tasksOf('guest')[0].own, { costNano: 0, inputTokens: 0, outputTokens: 0, basis: 'unknown' })
  const comparison = compareRunViews(a, b)
  expect(comparison.answers).toEqual({ a: 'One', b: 'Two' })
  expect(treeOf(comparison)).toEqual([
    '0 manager: other message, output',
    '1 scout: same',
    '1 scout: same',
    '1 clerk: only in A',
    '1 guest: only in B',
  ])
  expect(rowOf(comparison, 'clerk', 'Tokens')).toEqual(['600', '–', '−600'])
  expect(comparison.agents.find(({ agent }) => agent === 'clerk').difference.costNano).toBe(-3_000_000)
  expect(rowOf(comparison, 'guest', 'Cost')).toEqual(['–', 'unknown', 'unknown'])
  expect(rowOf(comparison, 'guest', 'Tokens')).toEqual(['–', 'unknown', 'unknown'])
})

test('what a fork reused is shown as reused, and not as a saving', async () => {
  const desk = await openDesk({
    agents: { manager: { connections: ['scout', 'writer'] }, scout: {}, writer: {} },
    scripts: { manager: asks('scout', 'writer'), writer: ({ prompt }) => ({ text: prompt }) },
  })
  const run = await desk.run()
  const forkId = await desk.workbench.forks.fork({ taskId: run.tasksOf('writer')[0].id, message: 'Shorter' })
  const comparison = compareRunViews(run, await desk.settled(forkId))
  expect(treeOf(comparison)).toEqual([
    '0 manager: other output; part reused in B',
    '1 scout: reused in B',
    '1 writer: other message, output',
  ])
  expect(rowOf(comparison, 'scout', 'Cost').slice(1)).toEqual(['reused', 'reused'])
  expect(rowOf(comparison, 'manager', 'Cost')[2]).toBe('part reused')
  expect(comparison.agents.map(({ difference }) => difference !== null)).toEqual([false, false, true])
  expect(comparison.total.difference).toBeNull()
})

test('a task’s own time leaves out its waits and its delegates, and their overlap only once', () => {
  const task = { openedAt: 0, endedAt: 100, children: ['a', 'b'], pauses: [{ from: 50, to: 70 }], steps: [] }
  const tasks = { a: { openedAt: 10, endedAt: 40 }, b: { openedAt: 20, endedAt: 60 } }
  expect(taskFigures({ tasks, halts: [{ from: 90, to: 200 }] }, task).workMs).toBe(30)
})

test('a diff loses nothing of either text, however unlike they are', async () => {
  const check = (before, after, by) => {
    const { pieces } = diffTexts(before, after, by)
    const without = (kind) => pieces.flatMap((piece) => (piece.kind === kind ? [] : piece.text)).join('')
    expect([without('added'), without('removed')]).toEqual([before, after])
  }
  const text = fc.string({ unit: fc.constantFrom('a', 'bc', ' ', '\n', '.', 'é') })
  await fc.assert(fc.property(text, text, fc.constantFrom('words', 'lines'), check), { seed: 7 })
  const long = (step) => Array.from({ length: 50_000 }, (_, index) => (index * step) % 997).join('\n')
  check(long(7), long(13), 'words')
})
