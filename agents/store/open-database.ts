import { mkdirSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import Database from 'better-sqlite3'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { MIGRATIONS } from './migrations.ts'
import { isBusy, isDamage, remedyFor } from './storage-fault.ts'

export const DATABASE = 'switchboard.db'

export function openDatabase(path: string, migrations = MIGRATIONS): Database.Database {
  let db: Database.Database | undefined
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    db = new Database(path, { timeout: 10_000 })
    migrate(db, migrations)
    db.pragma('synchronous = normal')
    db.pragma('temp_store = memory')
    // See checkpointer.ts, which does most of this work before it is due.
    db.pragma('wal_autocheckpoint = 4000')
    return db
  } catch (error) {
    db?.close()
    if (error instanceof Refusal) throw error
    const remedy = remedyFor(error)
    const advice = isDamage(error)
      ? ' It is damaged. To go back to a backup: switchboard restore FILE'
      : remedy
        ? ` ${remedy}.`
        : ''
    throw new Refusal('storage', `Cannot open the database ${path}: ${messageOf(error)}.${advice}`, { cause: error })
  }
}

function migrate(db: Database.Database, migrations: readonly string[]): void {
  const version = () => Number(db.pragma('user_version', { simple: true }))
  const found = version()
  if (found > migrations.length) {
    throw new Refusal('storage', `${db.name} was written by a newer Switchboard. Update Switchboard to open it.`)
  }
  if (found === migrations.length) return
  if (found > 0) backUp(db, `${db.name}.v${found}-${Date.now()}-${process.pid}.backup`)
  setModes(db)
  // A database from before pruning takes on incremental vacuuming only by being rewritten.
  if (found > 0 && db.pragma('auto_vacuum', { simple: true }) === 0) db.exec('vacuum')
  db.transaction(() => {
    // Another process may have migrated while this one waited for the lock.
    for (const migration of migrations.slice(version())) db.exec(migration)
    db.pragma(`user_version = ${migrations.length}`)
  }).immediate()
}

function backUp(db: Database.Database, file: string): void {
  try {
    db.prepare('vacuum into ?').run(file)
  } catch (error) {
    // Half a copy would pass for a backup, and fill the disk further at each start.
    rmSync(file, { force: true })
    throw error
  }
}

/** SQLite does not wait for the lock that these switches need, so two first starts at once have to try again. */
function setModes(db: Database.Database): void {
  for (let triesLeft = 200; ; triesLeft--) {
    try {
      db.pragma('auto_vacuum = incremental')
      db.pragma('journal_mode = wal')
      return
    } catch (error) {
      if (!isBusy(error) || triesLeft === 0) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
    }
  }
}
