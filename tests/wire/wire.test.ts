import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { foldChunks } from '../../agents/domain/wire.ts'
import { asks, openDesk } from '../support/desk.ts'
import { find, openLog, readPages } from './log.ts'

const RUN = { runId: 'run' }

test('each filter narrows a run, and a team has the envelopes of all its runs', async () => {
  const desk = await openDesk({
    agents: { manager: { connections: ['a', 'b'] }, a: {}, b: {} },
    scripts: { manager: asks('a', 'b') },
  })
  const first = await desk.run('First')
  const { runId, tasksOf } = await desk.run('Second')
  const { wire } = desk.workbench
  const parties = (filter) => new Set(find(wire, { runId }, filter).flatMap(({ from, to }) => [from, to]))

  expect(parties({ edge: { from: 'manager', to: 'a' } })).toEqual(new Set(['manager', 'a']))
  expect(parties({ agent: 'b' })).toEqual(new Set(['manager', 'b']))
  expect(parties({ taskId: tasksOf('a')[0].id })).toEqual(new Set(['manager', 'a']))
  expect(find(wire, { runId }, { state: 'completed' })).toHaveLength(3)
  expect(find(wire, { runId }, { troubled: true })).toEqual([])
  const prompts = { method: 'SendStreamingMessage', agent: 'user' }
  expect(find(wire, { teamId: first.teamId }, prompts)).toMatchObject([
    { summary: 'First', outcome: { ended: true, state: 'completed' } },
    { summary: 'Second' },
  ])
  expect(find(wire, { teamId: 'another' })).toEqual([])
})

test('interleaved streams fold apart, the same whatever the page size and direction', () => {
  const log = openLog()
  let runs = 0
  const steps = fc.array(fc.tuple(fc.nat(2), fc.option(fc.string({ maxLength: 4 }), { freq: 5 })), {
    maxLength: 30,
    size: 'max',
  })
  const property = fc.property(steps, fc.integer({ min: 1, max: 5 }), fc.boolean(), (events, limit, backward) => {
    const runId = `run-${runs++}`
    const requests = [0, 1, 2].map(() => log.request(runId))
    const expected = requests.map(() => [[]])
    for (const [stream, text] of events) {
      if (text === null) {
        log.status(runId, requests[stream], 'working')
        expected[stream].push([])
      } else {
        log.chunk(runId, requests[stream], text)
        expected[stream].at(-1).push(text)
      }
    }
    const rows = foldChunks(find(log.wire, { runId }, {}, { limit, backward }))
    for (const [stream, seq] of requests.entries()) {
      const folds = rows.filter((row) => row.requestSeq === seq && row.method === 'artifactUpdate')
      expect(folds.map(({ fold, summary }) => [fold?.count ?? 1, summary])).toEqual(
        expected[stream].filter((texts) => texts.length > 0).map((texts) => [texts.length, texts.join('')]),
      )
    }
  })
  fc.assert(property, { seed: 3, numRuns: 60 })
})

test('a long stream is sent as one row a page, and its text can be read whole', () => {
  const log = openLog()
  const request = log.request('run')
  const words = Array.from({ length: 5000 }, (_, index) => `${index} `)
  for (const word of words) log.chunk('run', request, word)
  const pages = readPages((query) => log.wire.page(query), { scope: RUN, cursor: { seq: request }, limit: 1000 })
  expect(Math.max(...pages.map((rows) => rows.length))).toBe(1)
  expect(foldChunks(pages.flat())).toMatchObject([{ fold: { count: 5000 } }])
  expect(readPages((query) => log.wire.streamedText(query), { scope: RUN }).join('')).toBe(words.join(''))
})

test.each([
  ['ÉCOLE', 1],
  ['say "hi"\\', 1],
  ['"text": "100%', 1],
  ['1_0', 0],
  ['.*', 0],
])('a search for %s is literal, in any case', (text, count) => {
  const log = openLog()
  log.request('run', { text: '100% école: say "hi"\\' })
  expect(find(log.wire, RUN, { text })).toHaveLength(count)
})

test.each([false, true])('text is found across chunks and pages, in its own stream only (backward: %s)', (backward) => {
  const log = openLog()
  const [east, west] = [log.request('run'), log.request('run')]
  for (const piece of ['Over', 'd', 'ue bill']) {
    log.chunk('run', east, piece)
    log.chunk('run', west, piece === 'd' ? 'overdue' : '-')
  }
  const found = find(log.wire, RUN, { text: 'overdue' }, { limit: 1, backward })
  expect(found.map(({ requestSeq }) => requestSeq).sort()).toEqual([east, west])
  expect(find(log.wire, RUN, { text: 'Over-' }, { backward })).toEqual([])
})

test('a request is paired with its first and last reply, and is open until its stream ends', () => {
  const log = openLog()
  const request = log.request('run')
  const outcome = () => log.wire.rows([request])[0].outcome
  expect(outcome()).toBeUndefined()
  const firstSeq = log.status('run', request, 'working')
  expect(outcome()).toMatchObject({ ended: false })
  const lastSeq = log.status('run', request, 'input-required')
  const last = log.wire.detail(lastSeq)
  expect(outcome()).toMatchObject({ firstSeq, lastSeq, ended: true, lastMs: last.row.at - last.request.at })
})

test('errors and findings mark their rows', () => {
  const log = openLog()
  const request = log.request('run')
  const warning = { severity: 'warning', message: 'No timestamp' }
  log.reply('run', request, { result: { error: 'only a word' } }, { findings: [] })
  log.reply('run', request, { error: { code: -32001 } })
  log.reply('run', request, '<h1>Bad gateway</h1>', { carriage: { status: 502 } })
  const warned = log.reply('run', request, 'plain', { findings: [warning] })
  log.reply('run', request, {}, { findings: [warning, { severity: 'error', message: 'No id' }] })
  log.status('run', request, 'failed')
  const troubles = find(log.wire, RUN, { troubled: true }).map(({ trouble }) => trouble)
  expect(troubles).toEqual(['error', 'error', 'warning', 'error', 'error'])
  expect(log.wire.detail(warned).findings).toEqual([warning])
})

test('an export has a line for each match, with its carriage and no credential, in pages of bounded size', () => {
  const log = openLog()
  const carriage = { headers: { Authorization: 'Bearer open-sesame' } }
  const text = 'x\n'.repeat(200_000)
  for (let count = 0; count < 5; count++) log.reply('run', log.request('run', { text }, { carriage }), {})
  const pages = readPages((query) => log.wire.lines(query), { scope: RUN, filter: { method: 'message/stream' } })
  expect(Math.max(...pages.map((page) => page.length))).toBeLessThan(2 ** 21)
  const lines = pages
    .join('')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(lines).toHaveLength(5)
  expect(Object.keys(lines[0])).toEqual(['seq', 'at', 'from', 'to', 'taskId', 'body', 'carriage'])
  expect(lines[4]).toMatchObject({ body: { text }, carriage: { headers: { authorization: '[removed]' } } })
})
