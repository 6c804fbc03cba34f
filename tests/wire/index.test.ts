import { copyFileSync, existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { indexWire } from '../../agents/wire/index-writer.ts'
import { Wire } from '../../agents/wire/wire.ts'
import { indexPathIn, WireIndex } from '../../agents/wire/wire-index.ts'
import { INDEX_PROCESS } from '../../main/paths.ts'
import { asks, openDesk, scratchDir } from '../support/desk.ts'
import { find, openLog } from './log.ts'

const RUN = { runId: 'run' }
const BACKWARD = { backward: true }
const build = (dir, batch = undefined) => indexWire(join(dir, 'switchboard.db'), indexPathIn(dir), batch)
const reachOf = (index) => index.read((reader) => reader?.upTo)

async function indexedDesk() {
  const desk = await openDesk({
    agents: { manager: { connections: ['a', 'b'] }, a: {}, b: {} },
    scripts: { manager: asks('a', 'b'), b: () => ({ error: { status: 400 } }) },
  })
  const run = await desk.run('Find the zeppelin')
  await desk.run('Something else')
  build(desk.dataDir, 7)
  return { desk, run, scope: { teamId: desk.load().id } }
}

test('a search finds the same with the index as without, wherever batches, pages and the index end', async () => {
  const log = openLog()
  const indexed = new Wire(log.store, new WireIndex(log.store, log.dir))
  const letters = ['a', 'b', 'c', 'A', 'ς', 'Σ', 'ß', 'ẞ', 'K', 'k', '"', '\n', '\0', '😀', '\ud83d', '\ude00']
  const text = fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 3 })
  const step = fc.record({ stream: fc.nat(2), text, pad: fc.nat(3), ends: fc.nat(15), indexes: fc.nat(5) })
  let runs = 0
  const same = (steps, batch, limit, cuts) => {
    const runId = `run-${runs++}`
    const requests = [0, 1, 2].map(() => log.request(runId))
    const texts = ['', '', '']
    for (const { stream, text, pad, ends, indexes } of steps) {
      const said = pad === 0 ? `${text}${'.'.repeat(1000)}${text}` : text
      texts[stream] += said
      log.chunk(runId, requests[stream], said)
      if (ends === 0) log.status(runId, requests[stream], 'working')
      log.store.flush()
      if (indexes === 0) build(log.dir, batch)
    }
    for (const [stream, at, length] of cuts) {
      const all = texts[stream].replace(/\.{1000}/g, '...')
      const from = at % (all.length + 1)
      const filter = { text: all.slice(from, from + length).toLowerCase() }
      const found = (wire) => find(wire, { runId }, filter, { ...BACKWARD, limit, unfolded: true })
      expect(found(indexed)).toEqual(found(log.wire))
    }
  }
  const cuts = fc.array(fc.tuple(fc.nat(2), fc.nat(99), fc.integer({ min: 1, max: 8 })), { minLength: 6 })
  const small = fc.integer({ min: 1, max: 9 })
  await fc.assert(fc.property(fc.array(step, { minLength: 25, maxLength: 40 }), small, small, cuts, same), {
    seed: 8,
    numRuns: Number(process.env.INDEX_RUNS ?? 12),
  })
})

test('every filter gives the same rows and outcomes with the index as without', async () => {
  const { desk, run, scope } = await indexedDesk()
  await desk.run('Not indexed yet')
  const { wire, wireIndex, store } = desk.workbench
  const filters = [
    {},
    { agent: 'a' },
    { edge: { from: 'manager', to: 'b' } },
    { taskId: run.rootTaskId },
    { requestSeq: wire.list({ runId: run.runId, limit: 1 })[0].seq },
    { method: 'statusUpdate', state: 'failed' },
    { troubled: true },
    { text: 'ZEPPELIN' },
    { text: 'a is done' },
    { text: 'z' },
    { text: '"role": "ROLE_USER"' },
  ]
  for (const filter of filters) {
    const scanned = find(new Wire(store), scope, filter, BACKWARD)
    expect(scanned).not.toEqual([])
    expect(find(wire, scope, filter, BACKWARD)).toEqual(scanned)
    const inRun = (wire) => find(wire, { runId: run.runId }, filter, { limit: 2 })
    expect(inRun(wire)).toEqual(inRun(new Wire(store)))
  }
  expect(reachOf(wireIndex)).toBeGreaterThan(0)
})

test('an index that is damaged, or of another database, is thrown away', async () => {
  const [{ desk, scope }, other] = [await indexedDesk(), await indexedDesk()]
  const path = indexPathIn(desk.dataDir)
  for (const spoil of [
    () => writeFileSync(path, 'x'.repeat(9999)),
    () => copyFileSync(indexPathIn(other.desk.dataDir), path),
  ]) {
    build(desk.dataDir)
    spoil()
    expect(find(desk.workbench.wire, scope, { text: 'zeppelin' }, BACKWARD)).not.toEqual([])
    expect(existsSync(path)).toBe(false)
  }
})

test('pruning and restoring take the index with them, and a dry run does not', async () => {
  const { desk } = await indexedDesk()
  const { upkeep } = desk.workbench
  const path = indexPathIn(desk.dataDir)
  const backup = join(scratchDir(), 'desk.backup')
  await upkeep.backUp(backup)
  await upkeep.prune(Date.now() + 1000, true)
  expect(existsSync(path)).toBe(true)
  await upkeep.prune(Date.now() + 1000)
  expect(existsSync(path)).toBe(false)
  await desk.run()
  build(desk.dataDir)
  await upkeep.restore(backup, () => desk.workbench.close())
  expect(existsSync(path)).toBe(false)
})

test('a process indexes a long journal, and none is started for a short one', async () => {
  const log = openLog()
  const index = new WireIndex(log.store, log.dir, { command: process.execPath, args: [INDEX_PROCESS] })
  const request = log.request(RUN.runId)
  await index.catchUp()
  expect(reachOf(index)).toBeUndefined()
  const seqs = Array.from({ length: 10_500 }, (_, at) =>
    at % 2 ? log.request(RUN.runId, { at }) : log.chunk(RUN.runId, request, `${at} `),
  )
  log.store.flush()
  await index.catchUp()
  expect(reachOf(index)).toBe(seqs.at(-1))
  for (const text of ['7996 7998 8000 8002', '"at":1']) {
    const found = (wire) => find(wire, RUN, { text }, { ...BACKWARD, unfolded: true })
    expect(found(new Wire(log.store, index))).toEqual(found(log.wire))
    expect(found(log.wire)).not.toEqual([])
  }
})
