import { expect, test } from 'vitest'
import { CallWatch } from '../../renderer/serving/call-watch.ts'

/** Answers as the workbench does, from a list that the test adds to, and counts the requests. */
function history() {
  const all = []
  const runs = {
    requests: 0,
    add(state: string, kind?: string, caller = 'caller:acme') {
      const tasks = { t: { state, wait: kind && { kind } } }
      all.unshift({ runId: String(all.length).padStart(6, '0'), caller, prompt: '', state, tasks })
      return all[0]
    },
    async list({ before = 'z', limit }) {
      runs.requests += 1
      return all.filter(({ runId }) => runId < before).slice(0, limit)
    },
    async get({ runId }) {
      runs.requests += 1
      return all.find((run) => run.runId === runId)
    },
  }
  return runs
}

const needs = (watch) => [...watch.open.values()].flatMap((call) => call.needs ?? [])

test('a call that waits for the owner is found under a thousand others, and dropped when it ends', async () => {
  const runs = history()
  const watch = new CallWatch(runs, 'desk')
  await watch.round(true)
  const buried = runs.add('input-required', 'approval')
  runs.add('input-required', 'question')
  runs.add('input-required', 'funds', 'user')
  for (let n = 0; n < 1000; n++) runs.add('completed')
  await watch.round(true)
  expect(needs(watch)).toEqual(['approval'])
  expect(runs.requests).toBeLessThan(10)

  buried.state = 'completed'
  await watch.round(true)
  expect(needs(watch)).toEqual([])
})

test('many waiting calls are read a few in each round, until all are known', async () => {
  const runs = history()
  for (let n = 0; n < 100; n++) runs.add('input-required', 'funds')
  const watch = new CallWatch(runs, 'desk')
  await watch.round(true)
  expect(runs.requests).toBeLessThan(10)
  while (watch.isBehind) await watch.round(false)
  expect(needs(watch)).toHaveLength(100)
})
