import { existsSync } from 'node:fs'
import { lstat, open, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type Database from 'better-sqlite3'
import type { Tell } from './slices.ts'

export const TEAMS = 'teams'

/** Everything under a folder but its folders. Links are listed, not followed. */
export async function filesUnder(dir: string) {
  if (!existsSync(dir)) return []
  const found = []
  for (const entry of await readdir(dir, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name)
    // A file may go while the folder is being listed.
    const stats = entry.isDirectory() ? undefined : await lstat(path).catch(() => undefined)
    if (stats) found.push({ path, stats })
  }
  return found
}

export function countIn(db: Database.Database, rows: string): number {
  return Number(db.prepare(`select count(*) from ${rows}`).pluck().get())
}

/** Copies the database as it is at this moment, into a new file that only its owner can read. Writers go on. */
export async function copyDatabase(source: Database.Database, file: string, tell: Tell): Promise<void> {
  await (await open(file, 'wx', 0o600)).close()
  // Without a read that lasts, each write by another connection would start the copy again.
  source.exec('begin; select count(*) from sqlite_schema')
  await source.backup(file, {
    progress({ totalPages, remainingPages }) {
      tell({ doing: 'Copying the database', fraction: 1 - remainingPages / totalPages })
      return 500
    },
  })
  source.exec('commit')
}

export async function syncFile(file: string): Promise<void> {
  const handle = await open(file, 'r+')
  await handle.sync().finally(() => handle.close())
}
