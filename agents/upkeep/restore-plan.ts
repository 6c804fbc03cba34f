import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { messageOf, Refusal } from '../domain/refusal.ts'
import type { RestorePlan } from '../domain/upkeep.ts'
import { FOLDER_ACCOUNT } from '../ledger/accounts.ts'
import { MIGRATIONS } from '../store/migrations.ts'
import { DATABASE } from '../store/open-database.ts'
import { realPath } from '../teams/real-path.ts'
import { countIn } from './data-folder.ts'

/** Checks a backup from end to end, and tells what restoring it would do. It changes nothing. */
export function planRestore(dataDir: string, file: string): RestorePlan {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Refusal('not-found', `There is no file ${file}. Name one that Switchboard made as a backup.`)
  if (realPath(file) === realPath(join(dataDir, DATABASE)))
    throw new Refusal('bad-input', `${file} is the database in use, not a backup of it.`)
  let backup: Database.Database | undefined
  try {
    backup = new Database(file, { readonly: true })
    check(backup)
    const whole = holdsTeams(backup)
    return {
      file,
      madeAt: whole ? Number(backup.prepare('select made_at from backup').pluck().get()) : null,
      runs: countIn(backup, 'runs'),
      unfinishedRuns: countIn(backup, 'runs where ended_at is null'),
      teamFiles: whole ? countIn(backup, 'backup_files') : 0,
      forgotten: forgotten(dataDir, backup),
    }
  } catch (cause) {
    if (cause instanceof Refusal) throw cause
    const message = `${file} is damaged, or is no backup of Switchboard: ${messageOf(cause)}. Nothing was changed.`
    throw new Refusal('bad-input', message, { cause })
  } finally {
    backup?.close()
  }
}

export function holdsTeams(backup: Database.Database): boolean {
  return countIn(backup, `sqlite_schema where name = 'backup_files'`) > 0
}

function check(backup: Database.Database): void {
  const version = Number(backup.pragma('user_version', { simple: true }))
  if (version < 1 || countIn(backup, `sqlite_schema where name in ('journal', 'entries', 'runs')`) < 3)
    throw new Error('it holds no ledger')
  if (version > MIGRATIONS.length)
    throw new Refusal('bad-input', `${backup.name} was made by a newer Switchboard. Update Switchboard to restore it.`)
  const verdict = String(backup.pragma('integrity_check(1)', { simple: true }))
  if (verdict !== 'ok') throw new Error(verdict.replace(/\s+/g, ' '))
}

function forgotten(dataDir: string, backup: Database.Database): RestorePlan['forgotten'] {
  return readPresent(dataDir, (present) => {
    const spending = (db: Database.Database) =>
      new Map(
        db
          .prepare<[string], [string, number]>('select day, spent_nano from balances where account = ?')
          .raw()
          .all(FOLDER_ACCOUNT),
      )
    const kept = spending(backup)
    let spentNano = 0
    for (const [day, nano] of spending(present)) spentNano += Math.max(0, nano - (kept.get(day) ?? 0))
    const hasRun = backup.prepare('select 1 from runs where id = ?')
    let runs = 0
    for (const id of present.prepare('select id from runs').pluck().iterate()) if (!hasRun.get(id)) runs++
    return { runs, spentNano }
  })
}

/** Null where there is no database, or it is too damaged to tell. */
export function readPresent<Result>(dataDir: string, read: (db: Database.Database) => Result): Result | null {
  const path = join(dataDir, DATABASE)
  if (!existsSync(path)) return null
  let db: Database.Database | undefined
  try {
    db = new Database(path, { readonly: true })
    return read(db)
  } catch (error) {
    if (error instanceof Database.SqliteError) return null
    throw error
  } finally {
    db?.close()
  }
}
