import { closeSync, openSync, writeSync } from 'node:fs'
import Database from 'better-sqlite3'

const PAGE_BYTES = 4096

/** Overwrites the index that each process reads twice a second, in its search for the runs of dead ones. */
export function damage(path) {
  const db = new Database(path)
  db.pragma('wal_checkpoint(truncate)')
  const { rootpage } = db.prepare(`select rootpage from sqlite_schema where name = 'runs_owned'`).get()
  db.close()
  const file = openSync(path, 'r+')
  writeSync(file, Buffer.alloc(PAGE_BYTES, 0xff), 0, PAGE_BYTES, (rootpage - 1) * PAGE_BYTES)
  closeSync(file)
}
