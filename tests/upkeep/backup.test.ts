import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { restoreWarnings } from '../../agents/domain/upkeep.ts'
import { refuseIfInUse, restore } from '../../agents/upkeep/restore.ts'
import { planRestore } from '../../agents/upkeep/restore-plan.ts'
import { openWorkbench } from '../../main/open-workbench.ts'
import { cliFor } from '../support/cli.ts'
import { gate, openDesk, PATIENCE } from '../support/desk.ts'

const quiet = () => undefined

async function backedUp() {
  const desk = await openDesk({ agents: { a: {} } })
  await desk.run()
  const team = desk.workbench.teams.create('Kept').path
  const file = join(desk.dir, 'desk.backup')
  await desk.workbench.upkeep.backUp(file)
  return { desk, team, file, database: join(desk.dataDir, 'switchboard.db') }
}

test('a backup made during a run is private, says what it leaves out, and goes on in another data folder', async () => {
  const held = gate()
  const desk = await openDesk({ agents: { a: {} }, scripts: { a: () => ({ text: 'Done', until: held.promise }) } })
  const { teams, upkeep, store } = desk.workbench
  const team = teams.create('Kept').path
  symlinkSync(desk.dir, join(dirname(team), 'link'), 'junction')
  teams.open(desk.path)
  store.write(() =>
    store.sql(`insert into secrets values ('https://models.example', ?)`).run(Buffer.from('SEALED-KEY')),
  )
  const runId = await desk.start('Go')
  await vi.waitFor(() => expect(desk.server.requests).toHaveLength(1), PATIENCE)
  const file = join(desk.dir, 'desk.backup')
  const report = await upkeep.backUp(file)
  held.resolve()
  expect((await desk.settled(runId)).state).toBe('completed')
  expect(report).toMatchObject({ runs: 1, teamFiles: 1 })
  expect(report.leftOut.join()).toMatch(/Keys.*team\.yaml, which is not among.*link: it is a link/)
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600)
  expect(readFileSync(file).includes('SEALED-KEY')).toBe(false)
  await expect(upkeep.backUp(file)).rejects.toThrow('already exists')
  await expect(upkeep.backUp(join(desk.dataDir, 'switchboard.db'), true)).rejects.toThrow('in the data folder')

  const dataDir = join(desk.dir, 'elsewhere')
  expect(planRestore(dataDir, file)).toMatchObject({ unfinishedRuns: 1 })
  await restore(dataDir, file, quiet)
  const other = openWorkbench({ dataDir })
  onTestFinished(() => other.close())
  const { path } = other.teams.list().find(({ name }) => name === 'Kept')
  expect(path).toContain('elsewhere')
  expect(other.teams.history.list(path)).toHaveLength(1)
  await other.runs.resume(runId)
  expect((await other.runs.settled(runId)).state).toBe('completed')
  expect(other.books.verify()).toEqual([])
})

test('a restore says what spending it forgets, waits for others, keeps what it replaces and revives no token', async () => {
  const { desk, team, file } = await backedUp()
  const { upkeep, callers } = desk.workbench
  callers.add('partner', {})
  await upkeep.backUp(file, true)
  callers.revoke('partner')
  const later = await desk.run()
  const text = readFileSync(team, 'utf8')
  writeFileSync(team, 'Changed since')
  const plan = await upkeep.planRestore(file)
  expect(plan.forgotten).toEqual({ runs: 1, spentNano: later.spend.costNano })
  expect(restoreWarnings(plan)[0]).toMatch(/forget \$0\.\d+ .* spent again/)

  const other = desk.open()
  await expect(upkeep.restore(file, () => desk.workbench.close())).rejects.toThrow('Another Switchboard')
  await other.close()
  const keptIn = await upkeep.restore(file, () => desk.workbench.close())
  await desk.restart()
  expect(desk.workbench.runs.list({ limit: 9 })).toHaveLength(1)
  expect(desk.workbench.books.verify()).toEqual([])
  expect(desk.sql('select token_hash from callers')).toEqual([{ token_hash: null }])
  expect(readFileSync(team, 'utf8')).toBe(text)
  expect(readFileSync(team.replace(/.*(?=[\\/]teams[\\/])/, keptIn), 'utf8')).toBe('Changed since')
  expect(planRestore(desk.dataDir, join(keptIn, 'switchboard.db'))).toMatchObject({ runs: 2, madeAt: null })
})

test('a damaged, foreign or newer file is refused, as is one that names a file outside its folder', async () => {
  const { desk, file } = await backedUp()
  await desk.workbench.close()
  const bytes = readFileSync(file)
  const bad = join(desk.dir, 'bad.backup')
  for (const content of ['', 'Not a backup', bytes.subarray(0, 40_000), Buffer.from(bytes).fill(7, 8192, 20_480)]) {
    writeFileSync(bad, content)
    expect(() => planRestore(desk.dataDir, bad)).toThrow('damaged, or is no backup')
  }
  mkdirSync(join(desk.dir, 'folder'))
  expect(() => planRestore(desk.dataDir, join(desk.dir, 'folder'))).toThrow('There is no file')
  new Database(file).exec(`update backup_files set path = '../../out.txt'`).close()
  const before = readdirSync(desk.dataDir)
  await expect(restore(desk.dataDir, file, quiet)).rejects.toThrow('outside the teams’ folder')
  expect(readdirSync(desk.dataDir)).toEqual(before)
  new Database(file).exec('pragma user_version = 999').close()
  expect(() => planRestore(desk.dataDir, file)).toThrow('newer Switchboard')
})

test('an idle Switchboard is noticed even where the start of its database is damaged', async () => {
  const { desk, database } = await backedUp()
  desk.sql('pragma wal_checkpoint(truncate)')
  writeFileSync(database, Buffer.alloc(4096, 7), { flag: 'r+' })
  expect(() => refuseIfInUse(desk.dataDir)).toThrow('Another Switchboard')
})

test('the command line restores over a database that cannot be opened, once it is free and the user agrees', async () => {
  const { desk, file, database } = await backedUp()
  const cli = cliFor(desk)
  expect((await cli('restore', file, '--yes')).stderr).toContain('Another Switchboard')
  await desk.workbench.close()
  writeFileSync(database, readFileSync(database).fill(7, 0, 5000))
  expect(() => desk.open()).toThrow('switchboard restore FILE')
  expect(await cli('restore', file)).toMatchObject({ status: 2, stderr: expect.stringMatching(/unknown.*--yes/s) })
  const { keptIn, forgotten } = (await cli('restore', file, '--yes', '--json')).json()
  expect(forgotten).toBeNull()
  expect(readFileSync(join(keptIn, 'switchboard.db'))[0]).toBe(7)
  expect(desk.open().runs.list({ limit: 9 })).toHaveLength(1)
})
