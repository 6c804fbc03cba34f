import Database from 'better-sqlite3'

const REMEDIES: [code: RegExp, remedy: string][] = [
  [/^SQLITE_FULL/, 'Free some space on that disk'],
  [/^SQLITE_BUSY/, 'Close the other program that is writing to it'],
  [/^SQLITE_(CORRUPT|NOTADB)/, 'It is damaged: close Switchboard and restore a backup with "switchboard restore FILE"'],
  [/^SQLITE_(IOERR|READONLY|CANTOPEN)/, 'See that the disk has space and that the folder can be written to'],
  [/^SQLITE_NOMEM/, 'Free some memory'],
]

/** How to mend a fault of the disk or the file. Undefined for any other error, such as a broken constraint. */
export function remedyFor(error: unknown): string | undefined {
  return error instanceof Database.SqliteError ? REMEDIES.find(([code]) => code.test(error.code))?.[1] : undefined
}

export function isDamage(error: unknown): boolean {
  return error instanceof Database.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code)
}

export function isBusy(error: unknown): boolean {
  return error instanceof Database.SqliteError && error.code.startsWith('SQLITE_BUSY')
}
