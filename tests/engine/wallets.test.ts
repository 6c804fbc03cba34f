import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Transcripts } from '../../agents/ledger/transcripts.ts'
import { cliFor } from '../support/cli.ts'
import { asks, openDesk } from '../support/desk.ts'

const CENT = 1e7
const threeCents = {
  model: { price: { input: 0, output: 100 } },
  scripts: { a: () => ({ text: 'Done', tokens: { input: 1, output: 300 } }) },
}
const agent = (budget, more = {}) => ({ maxOutputTokens: 300, wallet: { budget, ...more } })

test('a budget holds across processes that all spend at once', async () => {
  const desk = await openDesk({ ...threeCents, agents: { a: agent(0.07) } })
  const results = await Promise.all(Array.from({ length: 4 }, () => cliFor(desk)('run', desk.path, 'Go', '--json')))
  expect(results.map(({ status }) => status).sort()).toEqual([0, 0, 3, 3])
  expect([desk.server.requests.length, desk.wallet('a').leftNano]).toEqual([2, CENT])
})

test('a transfer moves only what is left, changes no total, and lets a waiting task go on', async () => {
  const desk = await openDesk({ ...threeCents, agents: { a: agent(0.01), b: agent(0.05) } })
  const { runId } = await desk.run()
  const { books } = desk.workbench
  await expect(books.transfer(desk.load(), 'b', 'a', 6 * CENT)).rejects.toThrow('only $0.05 left')
  await books.transfer(desk.load(), 'b', 'a', 2 * CENT)
  expect(books.wallets(desk.load()).map(({ leftNano }) => leftNano / CENT)).toEqual([3, 3])
  expect((await desk.resume(runId)).state).toBe('completed')
  expect(books.folder().spentNano).toBe(3 * CENT)
})

test('the run that takes a limit past 80% is told, once', async () => {
  const desk = await openDesk({ ...threeCents, agents: { a: agent(0.15) } })
  const notes = []
  for (let n = 0; n < 5; n++) notes.push((await desk.run()).notes.map(({ text }) => text))
  expect(notes).toEqual([[], [], [], ['80% or more of the wallet of a is spent: $0.12 of $0.15.'], []])
  expect((await desk.run('Go', { agent: 'a' })).waiting).toHaveLength(1)
})

test.each([
  ['day', [false, true, true]],
  ['month', [false, false, true]],
  ['total', [false, false, false]],
])('a budget by %s has money again an hour, a day and a month later: %j', async (period, expected) => {
  let now = new Date(2027, 2, 10, 12).getTime()
  const desk = await openDesk({ ...threeCents, now: () => now, agents: { a: agent(0.03, { period }) } })
  await desk.run()
  const start = now
  const refilled = [1, 24, 31 * 24].map((hours) => {
    now = start + hours * 3_600_000
    return desk.wallet('a').leftNano > 0
  })
  expect(refilled).toEqual(expected)
})

test("each receipt leads to the very request that was sent, and a conversation's repeats are stored once", async () => {
  const instructions = `manager\n${'Be careful. '.repeat(2000)}`
  const desk = await openDesk({
    agents: { manager: { instructions, connections: ['a'] }, a: {} },
    scripts: { manager: asks('a') },
  })
  const { contextId } = await desk.run()
  await desk.run('Again', { contextId })
  const transcripts = new Transcripts(desk.workbench.store, desk.workbench.files)
  const kept = desk
    .sql(`select transcript_id as id from entries where kind = 'receipt' order by transcript_id`)
    .map(({ id }) => transcripts.read(id))
  expect(kept.map(({ request }) => request)).toEqual(desk.server.requests.map(({ body }) => JSON.stringify(body)))
  expect(JSON.parse(kept[1].reply).text).toBe('a is done')
  expect(desk.sql('select sum(length(middle)) as n from transcripts')[0].n).toBeLessThan(1.5 * instructions.length)
})

test('any series of requests reads back exactly', async () => {
  const { store, files } = (await openDesk({ agents: { a: {} } })).workbench
  const transcripts = new Transcripts(store, files)
  const piece = fc.tuple(fc.constantFrom('a', '😀', '😁', 'é'), fc.nat(300)).map(([unit, times]) => unit.repeat(times))
  const request = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''))
  await fc.assert(
    fc.property(fc.array(request, { maxLength: 5 }), (requests) => {
      for (const text of requests) {
        const id = store.write(() => transcripts.keepRequest('thread', text))
        store.flush()
        expect(transcripts.read(id).request).toBe(text)
      }
    }),
    { seed: 1, numRuns: 200 },
  )
})
