import { expect, test } from 'vitest'
import { NO_SPEND } from '../../agents/domain/cost.ts'
import { EMPTY_RUN, reduceRun } from '../../agents/domain/run-reducer.ts'
import { arrowsOf } from '../../renderer/timeline/arrows.ts'
import { timeScale } from '../../renderer/timeline/time-scale.ts'
import { asks, openDesk, wonders } from '../support/desk.ts'
import { find } from './log.ts'

test('a night’s wait takes a fixed share of the axis, and is left out of its ticks', () => {
  const night = 8 * 3_600_000
  const halts = [{ from: 1000, to: 1000 + night, state: 'input-required' }]
  const scale = timeScale({ startedAt: 0, endedAt: 2000 + night, halts }, 0)
  expect(scale).toMatchObject({ workedMs: 2000, haltedMs: night })
  expect([0, 1000, 1000 + night, 2000 + night].map((at) => scale.place(at).toFixed(2))).toEqual([
    '0.00',
    '0.44',
    '0.56',
    '1.00',
  ])
  expect(scale.ticks.map(({ ms }) => ms)).toEqual([0, 500, 1000, 1500, 2000])
})

test('a question is a wait of the task that asked and a halt of the run; each request has one arrow back', async () => {
  const desk = await openDesk({
    agents: { manager: { connections: ['a'] }, a: {} },
    scripts: { manager: asks('a'), a: wonders('Which?') },
  })
  const paused = await desk.run()
  expect(paused.halts).toEqual([{ from: expect.any(Number), state: 'input-required' }])
  const run = await desk.answer(paused.waiting[0], 'This')
  const closed = { from: expect.any(Number), to: expect.any(Number) }
  expect(run.halts).toMatchObject([closed])
  expect(run.root.pauses).toEqual([closed])
  expect(run.tasksOf('a')[0].pauses).toEqual([{ ...closed, kind: 'question' }])

  const { arrows, lifelines } = arrowsOf(find(desk.workbench.wire, { runId: run.runId }))
  expect(lifelines).toEqual(['user', 'manager', 'a'])
  expect(arrows.filter(({ row }) => row.kind === 'request')).toHaveLength(arrows.length / 2)
  expect(arrows.reduce((sum, { count }) => sum + count, 0)).toBe(run.envelopes)
  expect(arrows.at(-1).row).toMatchObject({ to: 'user', state: 'completed' })
})

test('the time for which a process lay dead is not counted as work', () => {
  const events = [
    [0, { type: 'run-started' }],
    [50, { type: 'note', text: 'Still alive' }],
    [9000, { type: 'cost', spend: NO_SPEND }],
    [9000, { type: 'run-state', state: 'interrupted' }],
  ].map(([at, fact], index) => ({ seq: index + 1, at, fact, runId: 'run', taskId: 'task' }))
  expect(timeScale(reduceRun(EMPTY_RUN, events), 10_000)).toMatchObject({ workedMs: 50, haltedMs: 9950 })
})
