import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import { openDesk, replies } from '../support/desk.ts'

const PAUSED = 500
/** 20 MB for 10,000. The long form is bench/soak.ts. */
const MAX_BYTES_EACH = 2000

test('a paused task takes next to no memory', async () => {
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  const desk = await openDesk({ agents: { a: replies('{{text}}', { approve: true }) } })
  const { runs } = desk.workbench
  const loaded = desk.load()
  const heapAfterPausing = async () => {
    await Promise.all(
      Array.from({ length: PAUSED }, async () => void (await runs.settled(await runs.start(loaded, { prompt: 'Go' })))),
    )
    await new Promise(setImmediate)
    collect()
    return process.memoryUsage().heapUsed
  }
  const warm = await heapAfterPausing()
  const more = await heapAfterPausing()
  expect((more - warm) / PAUSED).toBeLessThan(MAX_BYTES_EACH)
  expect(desk.sql(`select id from tasks where state = 'input-required'`)).toHaveLength(2 * PAUSED)
})
