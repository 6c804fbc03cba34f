import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import Database from 'better-sqlite3'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { MIGRATIONS } from './migrations.ts'

export function openDatabase(path: string, migrations = MIGRATIONS): Database.Database {
  let db: Database.Database | undefined
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    db = new Database(path, { timeout: 10_000 })
    migrate(db, migrations)
    db.pragma('synchronous = normal')
    db.pragma('temp_store = memory')
    return db
  } catch (error) {
    db?.close()
    if (error instanceof Refusal) throw error
    throw new Refusal('storage', `Cannot open the database ${path}: ${messageOf(error)}.`, { cause: error })
  }
}

function migrate(db: Database.Database, migrations: readonly string[]): void {
  const version = () => Number(db.pragma('user_version', { simple: true }))
  const found = version()
  if (found > migrations.length) {
    throw new Refusal('storage', `${db.name} was written by a newer Switchboard. Update Switchboard to open it.`)
  }
  if (found === migrations.length) return
  if (found > 0) db.prepare('vacuum into ?').run(`${db.name}.v${found}-${Date.now()}-${process.pid}.backup`)
  useWal(db)
  db.transaction(() => {
    // Another process may have migrated while this one waited for the lock.
    for (const migration of migrations.slice(version())) db.exec(migration)
    db.pragma(`user_version = ${migrations.length}`)
  }).immediate()
}

/** SQLite does not wait for the lock that this switch needs, so two first starts at once have to try again. */
function useWal(db: Database.Database): void {
  for (let triesLeft = 200; ; triesLeft--) {
    try {
      db.pragma('journal_mode = wal')
      return
    } catch (error) {
      if (!isBusy(error) || triesLeft === 0) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
    }
  }
}

export function isBusy(error: unknown): boolean {
  return error instanceof Database.SqliteError && error.code.startsWith('SQLITE_BUSY')
}
