import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Journal } from '../../agents/store/journal.ts'
import { MIGRATIONS } from '../../agents/store/migrations.ts'
import { openDatabase } from '../../agents/store/open-database.ts'
import { Store } from '../../agents/store/store.ts'
import { asks, openDesk, PATIENCE, scratchDir } from '../support/desk.ts'

const place = { runId: 'run', taskId: 'task' }

function openJournal(path) {
  const store = new Store(path)
  const journal = new Journal(store)
  onTestFinished(() => {
    journal.close()
    store.close()
  })
  return { store, note: (text) => journal.append(place, { type: 'note', text }), journal }
}

test('events are told only once committed, and a write that fails takes only itself back', async () => {
  const { store, journal, note } = openJournal(join(scratchDir(), 'test.db'))
  const heard = []
  journal.subscribe('run', ({ fact }) => heard.push(fact.text))
  note('first')
  expect(() =>
    store.write(() => {
      note('undone')
      throw new Error('No')
    }),
  ).toThrow('No')
  note('second')
  expect(heard).toEqual([])
  await store.committed()
  expect(heard).toEqual(['first', 'second'])
  expect([...journal.events('run')].map(({ fact }) => fact.text)).toEqual(heard)
})

test("the feed has another connection's events too, in order and once", async () => {
  const path = join(scratchDir(), 'test.db')
  const [ours, theirs] = [openJournal(path), openJournal(path)]
  const heard = []
  ours.journal.subscribe('', ({ fact }) => heard.push(fact.text))
  for (const [index, { note, store }] of [theirs, ours, theirs].entries()) {
    note(String(index))
    await store.committed()
  }
  await vi.waitFor(() => expect(heard).toEqual(['0', '1', '2']), PATIENCE)
})

test('a migration that fails halfway leaves the data whole and a backup; a newer database is refused', () => {
  const dir = scratchDir()
  const path = join(dir, 'test.db')
  openDatabase(path).exec(`insert into settings values ('kept', '1')`).close()
  expect(() => openDatabase(path, [...MIGRATIONS, 'delete from settings; not sql'])).toThrow('Cannot open')
  const backup = readdirSync(dir).find((name) => name.endsWith('.backup'))
  for (const file of [path, join(dir, backup)]) {
    const db = new Database(file)
    expect(db.prepare('select key from settings').all()).toEqual([{ key: 'kept' }])
    db.close()
  }
  expect(() => openDatabase(path, MIGRATIONS.slice(0, -1))).toThrow('newer Switchboard')
  writeFileSync(path, 'Not a database, though long enough to have a header of one.'.repeat(9))
  expect(() => openDatabase(path)).toThrow(/Cannot open the database .*test\.db/)
})

test('a full disk stops the spending and says so, and the run resumes after a restart', async () => {
  let full = false
  const fillDisk = () => {
    if (!full) desk.sql('pragma max_page_count = 1')
    full = true
    return { text: ['x'.repeat(100_000)] }
  }
  const desk = await openDesk({
    agents: { manager: { connections: ['a'] }, a: {} },
    scripts: { manager: asks('a'), a: fillDisk },
  })
  const runId = await desk.start('Go')
  await expect(desk.settled(runId)).rejects.toMatchObject({ code: 'storage', message: expect.stringContaining('full') })
  await desk.restart()
  expect(desk.server.requests).toHaveLength(2)
  expect(desk.receipts().map(({ basis }) => basis)).toEqual(['reported', 'estimated'])
  expect((await desk.resume(runId)).state).toBe('completed')
})
