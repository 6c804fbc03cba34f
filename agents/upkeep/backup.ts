import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readFile, rename, rm, stat } from 'node:fs/promises'
import { dirname, join, relative, sep } from 'node:path'
import Database from 'better-sqlite3'
import { messageOf, Refusal } from '../domain/refusal.ts'
import type { BackupReport } from '../domain/upkeep.ts'
import { DATABASE } from '../store/open-database.ts'
import { isInside, realPath } from '../teams/real-path.ts'
import { copyDatabase, countIn, filesUnder, syncFile, TEAMS } from './data-folder.ts'
import type { Tell } from './slices.ts'

const MAX_TEAM_FOLDER_FILE_BYTES = 200e6
const NEVER_HELD = [
  'Keys and other secrets that you entered, and the key that signs agent cards',
  'Downloaded models and prices',
]

/** A backup is a copy of the database with two more tables: what it is, and the files of the teams' folder. */
export async function backUp(dataDir: string, file: string, replace: boolean, tell: Tell): Promise<BackupReport> {
  checkTarget(dataDir, file, replace)
  const partial = `${file}.${randomBytes(4).toString('hex')}.partial`
  try {
    const source = new Database(join(dataDir, DATABASE), { readonly: true })
    await copyDatabase(source, partial, tell).finally(() => source.close())
    const copy = new Database(partial)
    const contents = await complete(copy, realPath(join(dataDir, TEAMS)), tell).finally(() => copy.close())
    await syncFile(partial)
    await rename(partial, file)
    return { file, sizeBytes: (await stat(file)).size, ...contents }
  } catch (cause) {
    await rm(partial, { force: true })
    const remedy = 'Check that the folder can be written to and that the disk has room.'
    throw new Refusal('storage', `No backup was made at ${file}: ${messageOf(cause)}. ${remedy}`, { cause })
  }
}

function checkTarget(dataDir: string, file: string, replace: boolean): void {
  if (isInside(realPath(dataDir), realPath(file)))
    throw new Refusal('bad-input', `A backup in the data folder would be lost with it. Name a file outside ${dataDir}.`)
  if (!existsSync(dirname(file)))
    throw new Refusal('not-found', `There is no folder ${dirname(file)}. Make it, or name another.`)
  if (!replace && existsSync(file)) throw new Refusal('conflict', `${file} already exists. Name a new file.`)
}

async function complete(copy: Database.Database, teamsDir: string, tell: Tell) {
  copy.exec(`
    pragma journal_mode = off; pragma synchronous = off; pragma secure_delete = on;
    delete from secrets;
    create table backup (made_at integer not null, teams_dir text not null) strict;
    create table backup_files (path text primary key, mode integer not null, bytes blob not null) strict;`)
  copy.prepare('insert into backup values (?, ?)').run(Date.now(), teamsDir)
  const known = copy.prepare<[], string>('select path from team_files').pluck().all()
  const elsewhere = known.filter((path) => !isInside(teamsDir, path))
  const leftOut = [
    ...NEVER_HELD,
    ...elsewhere.map((path) => `${path}, which is not among the data folder’s teams (its versions are included)`),
  ]
  const files = await filesUnder(teamsDir)
  const insert = copy.prepare('insert into backup_files values (?, ?, ?)')
  for (const [index, { path, stats }] of files.entries()) {
    tell({ doing: 'Copying the teams', fraction: index / files.length })
    try {
      if (!stats.isFile()) throw new Error('it is a link, or no plain file')
      if (stats.size > MAX_TEAM_FOLDER_FILE_BYTES) throw new Error(`it is over ${MAX_TEAM_FOLDER_FILE_BYTES / 1e6} MB`)
      insert.run(relative(teamsDir, path).replaceAll(sep, '/'), stats.mode & 0o777, await readFile(path))
    } catch (error) {
      if (error instanceof Database.SqliteError) throw error
      leftOut.push(`${path}: ${messageOf(error)}`)
    }
  }
  return { runs: countIn(copy, 'runs'), teamFiles: countIn(copy, 'backup_files'), leftOut }
}
