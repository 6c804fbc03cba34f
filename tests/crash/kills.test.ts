// SWITCHBOARD_KILLS=200 runs the long form, and SWITCHBOARD_SEED another series. It drives the build.
import { hash } from 'node:crypto'
import { mkdirSync, rmSync, watch } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { auditFinish, auditKill } from './audit.ts'
import { callAndAnswer, launch, launchServer } from './victim.ts'
import { openWorld } from './world.ts'

const KILLS = Number(process.env.SWITCHBOARD_KILLS ?? 3)
const SEED = Number(process.env.SWITCHBOARD_SEED ?? 1)
const KILLS_PER_ROUND = 3
const CALLERS = 3
/** About as many as the servers and a caller see of one job. */
const EVENTS_PER_JOB = 28

function seeded(seed) {
  let drawn = 0
  return () => hash('sha256', `${seed}/${drawn++}`, 'buffer').readUInt32BE() / 2 ** 32
}

test(
  `${KILLS} kills at random moments lose nothing, and nothing is paid or done twice`,
  async () => {
    const random = seeded(SEED)
    let onEvent = () => {}
    const world = await openWorld(seeded(SEED + 1), () => onEvent())
    const tally = { kills: 0, ofServer: 0, atStart: 0 }
    let jobs = 0

    /** Moments are counted in events and not in time, so that they fall inside the work on a machine of any speed. */
    async function strike(round, resumable) {
      const [serves, early, when, jitter] = [random() < 0.7, random() < 0.25, random(), random()]
      const cli = resumable ? ['resume', resumable] : ['run', world.path, `job-${++jobs}`, '--trust']
      const victim = serves ? launchServer(round.dataDir, world.path) : launch(round.dataDir, cli)
      let eventsLeft = Math.floor(when * EVENTS_PER_JOB * (serves ? CALLERS * 1.5 : 1))
      onEvent = () => eventsLeft-- === 0 && setTimeout(victim.kill, jitter * 10)
      // Opening the database is followed by its migration, or by the recovery from the last kill.
      const watcher = early
        ? watch(round.dataDir).once('change', () => setTimeout(victim.kill, when ** 2 * 250))
        : undefined
      const url = serves && (await victim.url())
      if (url) {
        const hear = (envelope) => {
          round.envelopes.push(envelope)
          onEvent()
        }
        const call = (_, index) => callAndAnswer(url, `job-${++jobs}${index > 0 ? '-ask' : ''}`, hear)
        await Promise.all(Array.from({ length: CALLERS }, call))
        victim.kill()
      }
      const { status, signal } = await victim.ended
      watcher?.close()
      round.lines.push(...victim.told)
      expect(
        victim.told.filter((line) => !/^\s*[○●?✓] |^Run |^$/.test(line)),
        'complaints',
      ).toEqual([])
      // A command may finish, or come to a question, before its moment.
      if (!signal) return expect(serves ? [] : [0, 3]).toContain(status)
      tally.kills += 1
      tally.ofServer += Number(serves)
      tally.atStart += Number(early)
    }

    while (tally.kills < KILLS) {
      const { requests, bills } = world.model
      const dataDir = join(world.dir, 'data')
      const round = { dataDir, envelopes: [], lines: [], firstRequest: requests.length, firstBill: bills.length }
      mkdirSync(dataDir)
      let resumable = []
      for (const until = Math.min(KILLS, tally.kills + KILLS_PER_ROUND); tally.kills < until; ) {
        await strike(round, resumable[0])
        resumable = await auditKill(world, round)
      }
      for (const [what, count] of Object.entries(await auditFinish(world, round)))
        tally[what] = (tally[what] ?? 0) + count
      rmSync(dataDir, { recursive: true })
    }
    if (process.env.SWITCHBOARD_KILLS) console.log(tally)
    expect(tally.interruptions).toBeGreaterThan(0)
  },
  30_000 + KILLS * 15_000,
)
