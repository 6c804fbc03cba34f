import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { asks, gate, openDesk, PATIENCE } from '../support/desk.ts'
import { damage } from './damage.ts'
import { launch, launchServer, messageWith, post } from './victim.ts'

const agents = { manager: { connections: ['a'] }, a: {} }
const fileOf = (desk) => join(desk.dataDir, 'switchboard.db')
const bases = (desk) => desk.receipts().map(({ basis }) => basis)

/** A run that stands in the middle of its second model call until `held` is resolved. */
async function halfway() {
  const held = gate()
  const scripts = { manager: asks('a'), a: () => ({ text: 'Half', until: held.promise }) }
  const desk = await openDesk({ agents, scripts })
  const runId = await desk.start('Go')
  await vi.waitFor(
    () => expect(desk.sql(`select 1 from journal where fact ->> 'text' = 'Half'`)).toHaveLength(1),
    PATIENCE,
  )
  await desk.workbench.store.committed()
  return { desk, runId, held }
}

test('a locked database stops the spending, and another process can take the run up while the first is still open', async () => {
  const { desk, runId, held } = await halfway()
  desk.sql('pragma busy_timeout = 1')
  const other = new Database(fileOf(desk)).exec('begin immediate')
  onTestFinished(() => void other.close())
  held.resolve()
  await expect(desk.settled(runId)).rejects.toThrow(/database is locked.*Close the other program/)
  other.exec('rollback')
  expect(() => desk.start('More')).toThrow('has stopped')
  expect(desk.server.requests).toHaveLength(2)

  desk.workbench = desk.open()
  const run = await desk.resume(runId)
  expect([run.state, run.notes[0].text]).toEqual(['completed', expect.stringContaining('was cut off')])
  expect(bases(desk)).toEqual(['reported', 'estimated', 'reported', 'reported'])
})

test('damage that a timer comes upon stops the work, and nothing more is written to the file', async () => {
  const { desk, runId, held } = await halfway()
  desk.sql('pragma wal_checkpoint(truncate)')
  const whole = readFileSync(fileOf(desk))
  damage(fileOf(desk))
  const damaged = readFileSync(fileOf(desk))
  desk.workbench.store.sql('pragma shrink_memory').run()

  await expect(desk.settled(runId)).rejects.toThrow(/malformed.*restore a backup/)
  await desk.workbench.close()
  expect(readFileSync(fileOf(desk)).equals(damaged)).toBe(true)
  const server = launchServer(desk.dataDir, desk.path)
  expect(await server.ended).toMatchObject({ status: 1 })
  expect(server.told).toEqual([expect.stringContaining('restore a backup')])
  writeFileSync(fileOf(desk), Buffer.alloc(8192, 0xff))
  expect(desk.open).toThrow(/Cannot open.*switchboard restore/)

  writeFileSync(fileOf(desk), whole)
  await desk.restart()
  held.resolve()
  expect((await desk.resume(runId)).state).toBe('completed')
})

// A limit on the size of files makes the system itself refuse the writes.
test.runIf(process.platform === 'linux')(
  'a disk that takes no more stops a command and a server, and each says so',
  async () => {
    let words = 'x'.repeat(3_000_000)
    const desk = await openDesk({ agents, scripts: { manager: asks('a'), a: () => ({ text: [words] }) } })
    await desk.workbench.close()
    const limit = ['prlimit', '--fsize=2000000']
    const stopped = [expect.stringMatching(/All work and spending has stopped.*space/)]

    const command = launch(desk.dataDir, ['run', desk.path, 'Go', '--trust'], limit)
    expect(await command.ended).toMatchObject({ status: 1 })
    expect(command.told.slice(-1)).toEqual(stopped)

    const server = launchServer(desk.dataDir, desk.path, limit)
    const url = await server.url()
    for (const text of ['Go', 'Again']) {
      const response = await post(url, 'manager', 'SendMessage', messageWith(text))
      expect([response.status, (await response.json()).error.message]).toEqual([
        503,
        expect.stringContaining('Try again later'),
      ])
    }
    server.child.kill('SIGTERM')
    expect(await server.ended).toMatchObject({ status: 1 })
    expect(server.told).toEqual(stopped)
    expect(desk.server.requests).toHaveLength(4)

    words = 'Short'
    await desk.restart()
    const runs = desk.workbench.runs.list({ limit: 9 })
    expect(runs.map(({ state }) => state)).toEqual(['interrupted', 'interrupted'])
    for (const { runId } of runs) expect((await desk.resume(runId)).text).toBe('Short')
    expect(desk.workbench.books.verify()).toEqual([])
  },
)
