import { randomBytes } from 'node:crypto'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PRUNED_TRANSCRIPT } from '../../agents/domain/upkeep.ts'
import { cliFor } from '../support/cli.ts'
import { asks, openDesk, runsModule, wonders } from '../support/desk.ts'

const words = Array.from({ length: 1500 }, (_, index) => `word${index} `)
const SOON = Date.now() + 3_600_000

test('a pruned run keeps its tree, answer and cost; the ledger verifies; a waiting run is left alone', async () => {
  const desk = await openDesk({
    agents: { manager: { connections: ['a', 'b'] }, a: {}, b: {}, curious: {} },
    scripts: { manager: asks('a', 'b'), a: () => ({ text: words }), curious: wonders('Which?') },
  })
  const run = await desk.run()
  const waiting = await desk.run('Go', { agent: 'curious' })
  // A model's pieces are gathered before they are recorded, so a long stream is written here.
  for (const [index, text] of words.entries()) {
    const envelope = { from: 'manager', to: 'user', kind: 'event', method: 'artifactUpdate' }
    const fact = { type: 'chunk', artifactId: 'long', append: index > 0, text }
    desk.workbench.journal.append({ runId: run.runId, taskId: run.rootTaskId }, fact, {
      envelope,
      body: text.repeat(99),
    })
  }
  await desk.restart()
  const { upkeep, runs, wire, books } = desk.workbench
  const { tasks, spend } = runs.view(run.runId)
  const [envelopes, receipts] = [desk.envelopes(run.runId).length, desk.receipts()]
  const sizeBytes = () => statSync(join(desk.dataDir, 'switchboard.db')).size
  const bytesBefore = sizeBytes()

  expect(await upkeep.prune(run.startedAt)).toMatchObject({ runs: 0, envelopes: 0, transcripts: 0 })
  expect(await upkeep.prune(SOON, true)).toMatchObject({ runs: 1, envelopes, transcripts: 4 })
  expect(wire.prunedAt(run.runId)).toBeNull()
  expect(await upkeep.prune(SOON)).toMatchObject({ runs: 1, envelopes, transcripts: 4 })
  expect(sizeBytes()).toBeLessThan(bytesBefore / 3)
  expect(desk.sql('select seq from journal').length).toBeLessThan(300)
  expect(runs.view(run.runId).tasks).toEqual(tasks)
  expect(runs.view(run.runId)).toMatchObject({ spend, state: 'completed' })
  expect(desk.envelopes(run.runId)).toEqual([])
  expect(wire.prunedAt(run.runId)).not.toBeNull()
  expect(desk.receipts()).toEqual(receipts)
  expect(books.receipt(receipts[0].id).request).toBe(PRUNED_TRANSCRIPT)
  expect(books.verify()).toEqual([])
  expect(await upkeep.prune(SOON)).toMatchObject({ runs: 0, envelopes: 0, transcripts: 0 })
  expect(desk.envelopes(waiting.runId)).not.toEqual([])
  expect((await desk.answer(waiting.waiting[0], 'This')).text).toContain('This')
})

test('a conversation goes on after pruning, and its later receipts keep their exact requests', async () => {
  const desk = await openDesk({ agents: { a: { instructions: `a\n${words.join('')}` } } })
  const { upkeep, books } = desk.workbench
  const { contextId, endedAt } = await desk.run('First')
  const before = Math.max(endedAt, Date.now()) + 1
  await expect.poll(() => Date.now()).toBeGreaterThan(before)
  await desk.run('Second', { contextId })
  const requestOf = (index) => JSON.parse(books.receipt(desk.receipts()[index].id).request)
  const second = requestOf(1)
  expect(await upkeep.prune(before)).toMatchObject({ transcripts: 1 })
  expect(requestOf(1)).toEqual(second)

  expect(await upkeep.prune(SOON)).toMatchObject({ transcripts: 1 })
  await desk.run('Third', { contextId })
  expect(JSON.stringify(requestOf(2))).toMatch(/word1499.*First.*Second.*Third/)
  await desk.restart()
  expect(await desk.workbench.upkeep.prune(SOON)).toMatchObject({ transcripts: 1 })
})

test('a file goes only if nothing but pruned envelopes used it', async () => {
  const desk = await openDesk({ agents: { a: {} } })
  const { journal, files, upkeep } = desk.workbench
  const [attached, inStep, onWire, wantedAgain] = [0, 1, 2, 3].map(() => randomBytes(6000).toString('base64'))
  const run = await desk.run('Go', {
    attachments: [{ raw: attached, filename: 'a.bin', mediaType: 'application/zip' }],
  })
  const place = { runId: run.runId, taskId: run.rootTaskId }
  const envelope = { from: 'a', to: 'user', kind: 'reply', method: 'task' }
  for (const raw of [attached, inStep, onWire, wantedAgain])
    journal.append(place, { type: 'wire' }, { envelope, carriage: { binding: 'JSONRPC' }, body: { raw } })
  journal.append(
    place,
    { type: 'step', kind: 'mark', label: '', durationMs: 0 },
    { stepKey: 'x', body: { raw: inStep } },
  )
  const pruning = upkeep.prune(SOON)
  expect(desk.sql('select * from loose_files')).toHaveLength(4)
  files.add(Buffer.from(wantedAgain, 'base64'), 'again.bin', '')
  await pruning
  const kept = desk.sql('select bytes from files').map(({ bytes }) => bytes.toString('base64'))
  expect(kept.sort()).toEqual([attached, inStep, wantedAgain].sort())
})

test('a pruned run can be forked, paying only for what is done again, and `log` says that it was pruned', async () => {
  const desk = await openDesk({
    agents: { manager: { connections: ['a', 'b'] }, a: {}, b: {} },
    scripts: { manager: asks('a', 'b') },
  })
  const run = await desk.run()
  await desk.workbench.upkeep.prune(SOON)
  const fork = await desk.settled(await desk.workbench.forks.fork({ taskId: run.tasksOf('b')[0].id }))
  expect(fork.text).toBe(run.text)
  expect([desk.requestsOf('a').length, desk.requestsOf('b').length]).toEqual([1, 2])
  expect((await cliFor(desk)('log', run.runId)).stderr).toContain('were pruned')
})

test('the files that a fork took over outlast pruning, whether it was made before or after', async () => {
  const raw = randomBytes(6000).toString('base64')
  const desk = await openDesk({
    files: {
      'make.js': `export default (_, task) => task.artifact({ parts: [{ raw: '${raw}', filename: 'a.bin' }] })`,
    },
    agents: { manager: { connections: ['maker', 'b'] }, maker: runsModule('make.js'), b: {} },
    scripts: { manager: asks('maker', 'b') },
  })
  const { forks, upkeep, files } = desk.workbench
  const forkOf = async (run) => desk.settled(await forks.fork({ taskId: run.tasksOf('b')[0].id }))
  const before = await forkOf(await desk.run())
  await upkeep.prune(SOON)
  const after = await forkOf(before)
  await upkeep.prune(SOON)
  for (const { runId } of [before, after]) {
    const { root, tasksOf } = await desk.settled(runId)
    expect(tasksOf('maker')[0].reused).toBe(true)
    expect(files.read(root.artifacts[0].files[0].url).toString('base64')).toBe(raw)
  }
})
