// What must hold after a kill, and after the runs have been resumed.
import { copyFileSync, existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { outputText, waitingTasks } from '../../agents/domain/run-view.ts'
import { openWorkbench } from '../../main/open-workbench.ts'
import { answerOf, callsOf, FEE_NANO, FEES_PER_JOB, jobIn } from './world.ts'

async function withWorkbench(dataDir, use) {
  const workbench = openWorkbench({ dataDir })
  try {
    return await use(workbench, (text, ...values) => workbench.store.sql(text).all(...values))
  } finally {
    await workbench.close()
  }
}

/** Looks at a copy, so that the next victim still has the recovery to do. Returns the user's interrupted runs. */
export function auditKill(world, round) {
  const copy = join(world.dir, 'copy')
  rmSync(copy, { recursive: true, force: true })
  mkdirSync(copy)
  for (const name of ['switchboard.db', 'switchboard.db-wal', 'switchboard.db-journal']) {
    if (existsSync(join(round.dataDir, name))) copyFileSync(join(round.dataDir, name), join(copy, name))
  }
  return withWorkbench(copy, async (workbench, sql) => {
    await expectSound(world, round, workbench, sql)
    return sql(`select id from runs where state = 'interrupted' and caller = 'user'`).map(({ id }) => id)
  })
}

/** Resumes every run and says yes to all that it asks. Returns counts of what the kills had hit. */
export function auditFinish(world, round) {
  return withWorkbench(round.dataDir, async (workbench, sql) => {
    const runs = sql('select id, prompt as job from runs')
    await Promise.all(runs.map(({ id }) => finish(workbench, id)))
    await expectSound(world, round, workbench, sql)
    expect(sql('select * from holds')).toEqual([])
    const count = (table, where, ...values) => sql(`select count(*) as n from ${table} where ${where}`, ...values)[0].n
    const asked = (words, runId = '*') =>
      count('journal', `run_id glob ? and fact ->> 'type' = 'answered' and instr(fact ->> 'question', ?)`, runId, words)

    for (const { id, job } of runs) {
      const run = workbench.runs.view(id)
      expect([run.state, outputText(run.tasks[run.rootTaskId])]).toEqual(['completed', answerOf(job)])
      const paid = sql(
        `select agent, count(*) as n from entries where run_id = ? and basis = 'reported' group by 1`,
        id,
      )
      expect(Object.fromEntries(paid.map(({ agent, n }) => [agent, n])), 'finished model calls').toEqual(callsOf(job))
      expect(count('entries', `run_id = ? and kind = 'fee' and amount_nano = ?`, id, FEE_NANO)).toBe(FEES_PER_JOB)
      expect(world.charges(job), 'calls of the tool').toBeLessThanOrEqual(1 + asked('was cut off', id))
      expect(world.remoteSends(job), 'remote jobs').toBeLessThanOrEqual(1 + asked('Send it again?', id))
    }
    const lost = `step_key glob 'remote/*/lost' and seq > (select seq from journal as ids
                  where ids.task_id = journal.task_id and ids.step_key = 'remote/ids')`
    expect(count('journal', lost), 'remote jobs given up although their id was known').toBe(0)
    return {
      runs: runs.length,
      interruptions: count('journal', `fact ->> 'state' = 'interrupted'`),
      estimatedCalls: count('entries', `basis = 'estimated'`),
      toolsAskedAgain: asked('was cut off'),
      remotesAskedAgain: asked('Send it again?'),
      remotesPickedUp: sql(`select distinct task_id from journal where envelope ->> 'method' = 'GetTask'`).length,
    }
  })
}

async function finish({ runs }, runId) {
  await runs.resume(runId)
  for (;;) {
    const [task] = waitingTasks(await runs.settled(runId))
    if (!task) return
    await runs.answer(task.id, task.wait.kind === 'approval' ? { kind: 'approve' } : { kind: 'text', text: 'yes' })
  }
}

async function expectSound(world, round, workbench, sql) {
  expect(sql('pragma integrity_check')).toEqual([{ integrity_check: 'ok' }])
  expect(workbench.books.verify()).toEqual([])
  expect(sql(`select id from tasks where state = 'working'`)).toEqual([])
  expect(sql(`select id from runs where state = 'working' or owner is not null`)).toEqual([])
  // Only a fee stays held, and only where its task or one under it waits for a person.
  const waiting = `select run_id from tasks where state in ('input-required', 'auth-required')`
  expect(sql(`select * from holds where kind = 'call' or run_id not in (${waiting})`)).toEqual([])

  const recorded = new Set(sql('select body from journal where envelope is not null').map(({ body }) => body))
  expect(
    round.envelopes.filter((envelope) => !recorded.has(envelope)),
    'lost envelopes',
  ).toEqual([])
  for (const { result } of round.envelopes.map((envelope) => JSON.parse(envelope))) {
    if (result?.task) expect(sql('select 1 from tasks where id = ?', result.task.id), 'a lost task').toHaveLength(1)
  }
  for (const line of round.lines) {
    const [, agent] = /✓ (\w+) .*"job-/.exec(line) ?? []
    const done = `select 1 from tasks join runs on runs.id = run_id where prompt = ? and tasks.agent = ? and tasks.state = 'completed'`
    if (agent) expect(sql(done, jobIn(line), agent), line).not.toEqual([])
  }
  expectReceipts(world, round, sql)
}

/** Each request has a receipt, and a receipt is `reported` only if the server sent a bill for just that much. */
function expectReceipts({ model }, round, sql) {
  const receipts = sql(`select prompt || ' ' || entries.agent as payer, basis, amount_nano as nano
                        from entries join runs on runs.id = run_id where kind = 'receipt'`)
  const receiptsOf = Map.groupBy(receipts, ({ payer }) => payer)
  const requests = model.requests.slice(round.firstRequest)
  for (const [payer, seen] of Map.groupBy(
    requests,
    ({ prompt, system }) => `${jobIn(prompt)} ${system.split('\n')[0]}`,
  )) {
    expect(receiptsOf.get(payer)?.length ?? 0, `receipts of ${payer}`).toBeGreaterThanOrEqual(seen.length)
  }
  const bills = model.bills.slice(round.firstBill).map(({ nano }) => nano)
  for (const { basis, nano } of receipts) {
    if (basis === 'estimated') expect(nano).toBeGreaterThan(0)
    else expect(bills.splice(bills.indexOf(nano), 1)).toEqual([nano])
  }
}
