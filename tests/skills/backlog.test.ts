import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { Backlog } from '../../agents/skills/backlog.ts'

test('a flood of slow jobs is done in order, with turns for others in between', async () => {
  const backlog = new Backlog()
  const done = []
  const numbers = Array.from({ length: 30 }, (_, n) => n)
  for (const n of numbers) {
    backlog.add(() => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2)
      done.push(n)
    })
  }
  const seen = new Set()
  for (; done.length < numbers.length; await setImmediate()) seen.add(done.length)
  expect(done).toEqual(numbers)
  expect(seen.size).toBeGreaterThan(5)
})
