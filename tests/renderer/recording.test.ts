import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { NO_SPEND } from '../../agents/domain/cost.ts'
import { EMPTY_RUN, reduceRun } from '../../agents/domain/run-reducer.ts'
import { placeAt } from '../../renderer/fork/fork-place.ts'
import { LONGEST_GAP_MS, Recording } from '../../renderer/replay/recording.ts'

/** A manager that hands out tasks of two paid steps each. `gapMs` gives the time before each event. */
function journalOf(tasks, chunks, gapMs = (_fact) => 3) {
  const events = []
  const add = (taskId, fact) =>
    events.push({ seq: events.length + 1, at: (events.at(-1)?.at ?? 1e12) + gapMs(fact), runId: 'run', taskId, fact })
  const open = (id, agent, parentId) =>
    add(id, { type: 'task-opened', agent, parentId, senders: ['manager'], via: 'connection', request: id })
  const think = (id, agent) => {
    add(id, { type: 'cost', entryId: 1, agent, spend: { ...NO_SPEND, calls: 1, costNano: 10 } })
    add(id, { type: 'step', kind: 'model', label: 'm', durationMs: 1 })
  }
  add('root', { type: 'run-started', teamId: 't', contextId: 'c', caller: 'user', prompt: 'Go', capNano: 1e9 })
  open('root', 'manager', null)
  for (let task = 0; task < tasks; task++) {
    const id = `task-${task}`
    open(id, 'worker', 'root')
    think(id, 'worker')
    for (let n = 0; n < chunks; n++) add(id, { type: 'chunk', artifactId: 'a', append: n > 0, text: `${n} ` })
    think(id, 'worker')
    add(id, { type: 'task-state', state: 'completed' })
  }
  think('root', 'manager')
  add('root', { type: 'task-state', state: 'completed' })
  add('root', { type: 'run-state', state: 'completed', capNano: 1e9 })
  return events
}

test('any moment, reached in any order, is what the reducer makes of the events up to it', async () => {
  const events = journalOf(40, 120)
  const recording = new Recording(events)
  const shares = fc.array(fc.integer({ min: 0, max: 1000 }), { minLength: 2, maxLength: 6 })
  await fc.assert(
    fc.property(shares, (places) => {
      for (const place of places) {
        const view = recording.viewAt((recording.lengthMs * place) / 1000)
        expect(view).toEqual(reduceRun(EMPTY_RUN, events.slice(0, view.cursor)))
      }
    }),
    { seed: 7, numRuns: 15 },
  )
  expect(recording.viewAt(recording.lengthMs)).toEqual(reduceRun(EMPTY_RUN, events))
})

test('a jump in a run of 100,000 events reads only those since a checkpoint', () => {
  const read = new Set()
  const events = journalOf(500, 194).map(({ fact, ...event }) => ({
    ...event,
    get fact() {
      read.add(event.seq)
      return fact
    },
  }))
  const recording = new Recording(events)
  for (const share of [0.99, 0.2, 0.7, 0.69]) {
    read.clear()
    expect(recording.viewAt(recording.lengthMs * share).cursor / events.length).toBeCloseTo(share, 1)
    expect(read.size).toBeLessThanOrEqual(2000)
  }
})

test('stepping visits every mark both ways, even in a run that took no time, and a step comes with its cost', () => {
  const recording = new Recording(journalOf(1, 2, () => 0))
  const places = [0]
  while (places.at(-1) < recording.lengthMs) places.push(recording.stepFrom(places.at(-1), 1))
  expect(places.map((place) => recording.viewAt(place).spend.costNano)).toEqual([0, 0, 10, 20, 20, 30, 30])
  expect(places.slice(1).map((place) => recording.stepFrom(place, -1))).toEqual(places.slice(0, -1))
  expect(recording.stepFrom(places[2] + 1, -1)).toBe(places[2])
  expect(recording.stepFrom(0, -10)).toBe(0)
})

test('a night’s wait is skipped, while the clock still tells of it', () => {
  const night = 8 * 3_600_000
  const recording = new Recording(journalOf(1, 1, ({ type }) => (type === 'chunk' ? night : 1)))
  expect(recording.lengthMs).toBeLessThan(3 * LONGEST_GAP_MS)
  expect(recording.clockAt(recording.lengthMs) - recording.clockAt(0)).toBeGreaterThan(night)
})

test('a fork from a moment parts at the work that comes next', () => {
  const recording = new Recording(journalOf(1, 0))
  const at = (mark, selected = null) => {
    const { taskId, stepSeq } = placeAt(recording, recording.marks[mark].playMs, selected)
    return [taskId, stepSeq]
  }
  expect(at(0)).toEqual(['root', undefined])
  expect(at(1)).toEqual(['task-0', undefined])
  expect(at(2)).toEqual(['task-0', recording.whole.tasks['task-0'].steps[1].seq])
  expect(at(4)).toEqual(['root', recording.whole.tasks.root.steps[0].seq])
  expect(at(4, 'task-0')).toEqual(['task-0', undefined])
})
