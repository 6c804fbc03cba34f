import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Refusal } from '../../agents/domain/refusal.ts'
import { compareRunViews } from '../../agents/domain/run-comparison.ts'
import { wonders } from '../support/desk.ts'
import { exported, importText, linesOf, openTeam, tablesOf, textOf } from './run-file-steps.ts'

const WRITTEN = ['journal', 'runs', 'team_versions', 'files', 'sqlite_sequence']

test('another data folder shows the run as it was, and its books and tasks are untouched', async () => {
  const [home, away] = [await openTeam(), await openTeam()]
  const notes = { raw: Buffer.from('Three pears').toString('base64'), filename: 'notes.txt', mediaType: 'text/plain' }
  const run = await home.run('Write it up', { attachments: [notes] })
  const own = await away.run()
  const before = [tablesOf(away, ...WRITTEN), away.workbench.books.reports.typical(own.teamId)]

  const { runId } = await importText(away, await exported(home, run.runId))
  const { runs, runFiles, files, books } = away.workbench
  const copy = await away.settled(runId)
  expect(copy).toMatchObject({ text: run.text, spend: run.spend, edges: run.edges, startedAt: run.startedAt })
  expect(compareRunViews(run, copy).tasks.map(({ changed }) => changed)).toEqual([[], []])
  expect(away.envelopes(runId).map(({ body }) => body)).toEqual(home.envelopes(run.runId).map(({ body }) => body))
  const [request, reply] = away.envelopes(runId)
  expect(reply.requestSeq).toBe(request.seq)
  expect(files.read(copy.root.files[0].url).toString()).toBe('Three pears')
  expect(Object.keys(runs.teamOf(runId).team.agents)).toEqual(['manager', 'writer'])
  expect(runs.list({ imported: true, limit: 9 }).map((each) => runFiles.withStatedCost(each))).toMatchObject([
    { runId, costNano: run.spend.costNano },
  ])
  expect(runs.list({ teamId: own.teamId, limit: 9 })).toMatchObject([{ runId: own.runId }])
  expect([tablesOf(away, ...WRITTEN), books.reports.typical(own.teamId)]).toEqual(before)
  expect(books.verify()).toEqual([])
})

test('a waiting run that comes home, twice, is one closed copy on which nothing can be done', async () => {
  const desk = await openTeam({ writer: wonders('Which year?') })
  const run = await desk.run()
  const text = await exported(desk, run.runId)
  const { runId } = await importText(desk, text)
  expect(await importText(desk, `\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual({ runId, known: true })

  const { runs, inbox, traces } = desk.workbench
  const copy = await desk.settled(runId)
  expect(copy).toMatchObject({ state: 'canceled', waiting: [] })
  expect(copy.root.statusText).toMatch(/had not ended/)
  expect(copy.contextId).not.toBe(run.contextId)
  expect(inbox.list('owner')).toMatchObject([{ runId: run.runId }])
  expect(runs.list({ waiting: true, limit: 9 })).toMatchObject([{ runId: run.runId }])
  const before = tablesOf(desk)
  const [writer] = copy.tasksOf('writer')
  await expect(desk.answer(writer, '1999')).rejects.toThrow(Refusal)
  await expect(runs.stop(runId)).rejects.toThrow(Refusal)
  await expect(desk.workbench.forks.fork({ taskId: writer.id })).rejects.toThrow(Refusal)
  await expect(traces.json(runId, false)).rejects.toThrow(/was imported/)
  await runs.resume(runId).catch((error) => expect(error).toBeInstanceOf(Refusal))
  expect(tablesOf(desk)).toEqual(before)
  expect((await desk.answer(run.waiting[0], '1999')).text).toBe('Heard 1999')
})

test('a crafted file cannot claim a run, a receipt or a file of this folder', async () => {
  const desk = await openTeam()
  const run = await desk.run()
  const mine = await desk.workbench.runs.attach('private.txt', Buffer.from('Salaries'))
  const lines = linesOf(await exported(desk, run.runId))
  for (const line of lines.filter(({ fact }) => fact)) {
    Object.assign(line, { runId: run.runId, stepKey: 'model/0' })
    const forkOf = { runId: run.runId, taskId: run.rootTaskId, agent: 'manager', kind: 'fork', changed: [] }
    Object.assign(line.fact, { forkOf, entryId: 1, files: [mine] })
  }
  const { runId } = await importText(desk, textOf(lines))
  expect(await desk.settled(run.runId)).toMatchObject({ cursor: run.cursor, tasks: run.tasks })
  const events = JSON.stringify([...desk.workbench.runs.events(runId)])
  for (const name of [run.runId, run.rootTaskId, run.contextId, mine.url, '"entryId":1'])
    expect(events).not.toContain(name)
})

test('a file that is not whole is refused with its cause, and nothing is kept', async () => {
  const desk = await openTeam()
  const text = await exported(desk, (await desk.run()).runId)
  const changed = (change) => {
    const lines = linesOf(text)
    change(lines)
    return textOf(lines)
  }
  const opened = (lines) => lines.findLast(({ fact }) => fact?.type === 'task-opened')
  const before = tablesOf(desk)
  for (const [bad, cause] of [
    ['', /not a Switchboard run file/],
    ['switchboard: 1\nname: Team', /not a Switchboard run file/],
    [text.replace('"version":1', '"version":2'), /version 2.*Update Switchboard/],
    [text.slice(0, -40), /cut short/],
    [changed((lines) => lines.pop()), /cut short/],
    [changed((lines) => lines.splice(4, 1)), /line 5: event 4 is missing/],
    [text + text, /after the end/],
    [changed((lines) => lines.splice(1, 0, { file: 'a'.repeat(64), base64: 'AAAA' })), /checksum/],
    [changed((lines) => Object.assign(opened(lines).fact, { agent: '__proto__' })), /fact\.agent/],
    [changed((lines) => Object.assign(opened(lines).fact, { parentId: opened(lines).taskId })), /not in the file/],
    [changed((lines) => Object.assign(opened(lines).envelope, { requestSeq: 9999 })), /request that is not/],
    [text.replace('"body":', `"body":${'['.repeat(1e5)}${']'.repeat(1e5)},"was":`), /nested more than/],
  ])
    await expect(importText(desk, bad)).rejects.toThrow(cause)
  const endless = (async function* () {
    for (;;) yield 'x'.repeat(2 ** 22)
  })()
  await expect(desk.workbench.runFiles.import(endless)).rejects.toThrow(/limit for a run file/)
  expect(tablesOf(desk)).toEqual(before)
})

test('with any field changed, a file is refused or gives a run that can be shown', async () => {
  const desk = await openTeam()
  const text = await exported(desk, (await desk.run()).runId)
  const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom('constructor', -1, 1e300, undefined))
  const property = fc.asyncProperty(fc.nat(), fc.nat(), value, async (whichObject, whichField, replacement) => {
    const lines = linesOf(text)
    const objects = lines.flatMap((line) => [line, line.fact, line.envelope, line.fact?.spend].filter(Boolean))
    const object = objects[whichObject % objects.length]
    object[Object.keys(object)[whichField % Object.keys(object).length]] = replacement
    const result = await importText(desk, textOf(lines)).catch((error) => error)
    if (result instanceof Refusal) return
    const view = desk.workbench.runs.view(result.runId)
    expect(compareRunViews(view, view).tasks).toHaveLength(2)
    expect(desk.envelopes(result.runId).length).toBeGreaterThan(0)
  })
  await fc.assert(property, { seed: 7, numRuns: 100 })
})
