import { readdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { FIRST } from '../../agents/store/migrations/1-first.ts'
import { MIGRATIONS } from '../../agents/store/migrations.ts'
import { openDatabase } from '../../agents/store/open-database.ts'
import { asks, openDesk, wonders } from '../support/desk.ts'

/** A finished run and a waiting one, in a database that has only the first migration's tables and columns. */
async function firstVersion() {
  const desk = await openDesk({
    agents: { manager: { connections: ['a'] }, a: {}, curious: {} },
    scripts: { manager: asks('a'), curious: wonders('Which?') },
  })
  const [finished, waiting] = [await desk.run(), await desk.run('Go', { agent: 'curious' })]
  await desk.workbench.close()
  const path = join(desk.dataDir, 'switchboard.db')
  renameSync(path, join(desk.dir, 'today.db'))
  const db = new Database(path).exec(`pragma journal_mode = wal; ${FIRST}; pragma user_version = 1`)
  const tables = db
    .prepare(`select name from sqlite_schema where type = 'table' and name not glob 'sqlite_*'`)
    .pluck()
    .all()
  db.prepare('attach ? as today').run(join(desk.dir, 'today.db'))
  const selects = tables.map((table) => {
    const columns = db.pragma(`main.table_info(${table})`).map(({ name }) => name)
    db.exec(`insert into main.${table} select ${columns} from today.${table}`)
    return `select ${columns} from ${table}`
  })
  db.close()
  const contents = (file = path) => {
    const reader = new Database(file)
    const rows = selects.map((select) => reader.prepare(select).all())
    const version = reader.pragma('user_version', { simple: true })
    reader.close()
    return { version, rows }
  }
  const backups = () =>
    readdirSync(desk.dataDir).flatMap((name) => (name.endsWith('.backup') ? join(desk.dataDir, name) : []))
  return { desk, path, finished, waiting, contents, backups }
}

test('a database of the first version is backed up and opens whole, with its waiting run still answerable', async () => {
  const { desk, finished, waiting, contents, backups } = await firstVersion()
  const before = contents()
  await desk.restart()
  expect(contents()).toEqual({ ...before, version: MIGRATIONS.length })
  expect(backups().map((file) => contents(file))).toEqual([before])
  expect(desk.sql('pragma auto_vacuum')).toEqual([{ auto_vacuum: 2 }])
  expect(desk.workbench.runs.view(finished.runId).tasks).toEqual(finished.tasks)
  expect(await desk.answer(waiting.waiting[0], 'This')).toMatchObject({ state: 'completed', text: 'Heard This' })
  expect(desk.workbench.books.verify()).toEqual([])
})

test('when the last of several migrations fails halfway, none is applied, and the next start goes through', async () => {
  const { desk, path, contents } = await firstVersion()
  const before = contents()
  expect(() => openDatabase(path, [...MIGRATIONS, 'delete from journal; not sql'])).toThrow('Cannot open')
  expect(contents()).toEqual(before)
  await desk.restart()
  expect(desk.workbench.runs.list({ limit: 9 })).toHaveLength(2)
})
