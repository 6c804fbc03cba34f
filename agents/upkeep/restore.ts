import { appendFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join, sep } from 'node:path'
import Database from 'better-sqlite3'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { DATABASE, openDatabase } from '../store/open-database.ts'
import { isBusy, isDamage } from '../store/storage-fault.ts'
import { isInside, realPath } from '../teams/real-path.ts'
import { removeWireIndex } from '../wire/wire-index.ts'
import { copyDatabase, syncFile, TEAMS } from './data-folder.ts'
import { holdsTeams, readPresent } from './restore-plan.ts'
import type { Tell } from './slices.ts'

/**
 * Restores a backup that `planRestore` has passed, and returns the folder that keeps what it replaced. All is made
 * ready on the side first; `letGo` then closes whatever this process has open in the data folder.
 */
export async function restore(dataDir: string, file: string, tell: Tell, letGo?: () => Promise<void>): Promise<string> {
  let staging: string | undefined
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 })
    staging = mkdtempSync(join(dataDir, 'restoring-'))
    await unpack(file, staging, dataDir, tell)
    await letGo?.()
    refuseIfInUse(dataDir)
    removeWireIndex(dataDir)
    return swap(staging, dataDir)
  } catch (cause) {
    if (cause instanceof Refusal) throw cause
    throw new Refusal('storage', `Could not restore ${file}: ${messageOf(cause)}. Nothing was replaced.`, { cause })
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true })
  }
}

export function inUse(dataDir: string): Refusal {
  const remedy = 'Quit its window, and stop any `switchboard serve`, `mcp` or `run`, then restore.'
  return new Refusal('conflict', `Another Switchboard is using ${dataDir}. ${remedy}`)
}

/** Every open connection holds a shared lock on the database, and SQLite meets that lock before it meets any damage. */
export function refuseIfInUse(dataDir: string): void {
  const path = join(dataDir, DATABASE)
  if (!existsSync(path)) return
  // It does so only if there is a log, and takes an empty one for none. A stray byte in a log is ignored.
  if (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size === 0) appendFileSync(`${path}-wal`, '\0')
  const db = new Database(path, { timeout: 0 })
  try {
    db.exec('pragma locking_mode = exclusive; begin exclusive; rollback')
  } catch (error) {
    if (isBusy(error)) throw inUse(dataDir)
    if (!isDamage(error)) throw error
  } finally {
    db.close()
  }
}

async function unpack(file: string, staging: string, dataDir: string, tell: Tell): Promise<void> {
  const path = join(staging, DATABASE)
  const source = new Database(file, { readonly: true })
  await copyDatabase(source, path, tell).finally(() => source.close())
  const db = openDatabase(path)
  try {
    tell({ doing: 'Unpacking the teams' })
    if (holdsTeams(db)) await unpackTeams(db, join(staging, TEAMS), join(realPath(dataDir), TEAMS))
    carryOver(db, dataDir)
  } finally {
    db.close()
  }
  await syncFile(path)
}

async function unpackTeams(db: Database.Database, dir: string, finalDir: string): Promise<void> {
  await mkdir(dir)
  const files = db.prepare<[], { path: string; mode: number; bytes: Buffer }>('select * from backup_files')
  for (const { path, mode, bytes } of files.iterate()) {
    const target = join(dir, path)
    if (!isInside(dir, target)) throw new Error('it names a file outside the teams’ folder')
    await mkdir(dirname(target), { recursive: true })
    await writeFile(target, bytes, { mode: mode & 0o777, flush: true })
  }
  const from = db.prepare('select teams_dir from backup').pluck().get() + sep
  // Consents stay with the old paths, so teams that arrive in another data folder ask again.
  for (const table of ['team_files', 'team_history', 'team_versions']) {
    db.prepare(
      `update or replace ${table} set path = @to || substr(path, length(@from) + 1) where instr(path, @from) = 1`,
    ).run({ from, to: finalDir + sep })
  }
  db.exec('drop table backup; drop table backup_files')
}

/** The keys on this computer stay, and a token that was revoked or replaced since the backup stays dead. */
function carryOver(db: Database.Database, dataDir: string): void {
  const rowsOf = (query: string) => readPresent(dataDir, (present) => present.prepare<[], unknown[]>(query).raw().all())
  for (const row of rowsOf('select origin, sealed from secrets') ?? [])
    db.prepare('replace into secrets values (?, ?)').run(row)
  for (const row of rowsOf('select token_hash, revoked_at, name from callers') ?? [])
    db.prepare('update callers set token_hash = ?, revoked_at = ? where name = ?').run(row)
}

function swap(staging: string, dataDir: string): string {
  const kept = mkdtempSync(join(dataDir, `replaced-${new Date().toISOString().slice(0, 10)}-`))
  const arriving = [DATABASE, TEAMS].filter((name) => existsSync(join(staging, name)))
  const leaving = [...arriving, `${DATABASE}-wal`, `${DATABASE}-shm`].filter((name) => existsSync(join(dataDir, name)))
  const moves = [
    ...leaving.map((name) => [join(dataDir, name), join(kept, name)] as const),
    ...arriving.map((name) => [join(staging, name), join(dataDir, name)] as const),
  ]
  for (const [index, [from, to]] of moves.entries()) {
    try {
      renameSync(from, to)
    } catch (error) {
      for (const [origin, moved] of moves.slice(0, index).reverse()) renameSync(moved, origin)
      throw error
    }
  }
  return kept
}
