import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { openDesk } from '../support/desk.ts'

const MAX_OUTPUT = 50

const plan = fc.record({
  asks: fc.array(fc.nat(2), { minLength: 1, maxLength: 3 }),
  fee: fc.constantFrom(0, 0.001),
  budget: fc.constantFrom(0.004, 0.01, 1),
  /** Every so-manyth request is turned away, to be tried again. */
  busyEvery: fc.constantFrom(3, 4, 1000),
  outputTokens: fc.integer({ min: 1, max: MAX_OUTPUT }),
})
const scenario = fc.record({
  plans: fc.array(plan, { minLength: 3, maxLength: 5 }),
  runCost: fc.constantFrom(0.006, 0.02, 2),
  monthlyCapNano: fc.constantFrom(1e7, 4e7, 50e9),
  /** The requests, counted over all runs, on whose arrival one run is stopped. */
  stopAt: fc.uniqueArray(fc.integer({ min: 1, max: 40 }), { maxLength: 2 }),
})

/** Each limit, less what is spent and held under it. None may ever be negative. */
function roomLeft(desk) {
  const { books } = desk.workbench
  const { spentNano, capNano } = books.folder()
  const [{ held }] = desk.sql(`select total(amount_nano) as held from holds where kind = 'call'`)
  const runs = desk.sql(`select cap_nano
    - (select total(amount_nano) from entries where run_id = runs.id and kind = 'receipt')
    - (select total(amount_nano) from holds where run_id = runs.id and kind = 'call') as nano from runs`)
  return [
    capNano - spentNano - held,
    ...runs.map(({ nano }) => nano),
    ...books.wallets(desk.load()).map(({ leftNano }) => leftNano),
  ]
}

/** Gives a waiting task what it lacks, and a little more. */
async function provide(desk, run) {
  const { scope, agent, neededNano } = run.waiting[0].wait.shortfall
  const { settings } = desk.workbench
  const moreNano = neededNano + 3e6
  if (scope === 'wallet') await desk.topUp(agent, moreNano)
  if (scope === 'folder') settings.set({ monthlyCapNano: settings.get().monthlyCapNano + moreNano })
  return desk.resume(run.runId, scope === 'run' ? run.capNano + moreNano : undefined)
}

test('random trees with parallel calls, retries, stops and top-ups pass no limit, and pay what was billed', {
  timeout: 180_000,
}, async () => {
  const seen = { retries: 0, stops: 0, waits: 0 }
  const property = fc.asyncProperty(scenario, async ({ plans, runCost, monthlyCapNano, stopAt }) => {
    const [agents, scripts, lowest, runIds, served] = [{}, {}, [], [], new Map()]
    for (const [n, { asks, fee, budget, busyEvery, outputTokens }] of plans.entries()) {
      const targets = asks.flatMap((offset) => (n + 1 + offset < plans.length ? `a${n + 1 + offset}` : []))
      agents[`a${n}`] = { connections: [...new Set(targets)], fee, wallet: { budget }, maxOutputTokens: MAX_OUTPUT }
      let tries = 0
      scripts[`a${n}`] = ({ results, body }) => {
        const number = desk.server.requests.length
        lowest.push(Math.min(...roomLeft(desk)))
        if (stopAt.includes(number))
          desk.workbench.runs.stop(runIds[number % 2]).then(
            () => seen.stops++,
            () => {},
          )
        if (++tries % busyEvery === 0)
          return ++seen.retries && { error: { status: 503, headers: { 'retry-after': '0' } } }
        const input = Math.ceil(JSON.stringify(body).length / 3)
        const tokens = { input, cached: number % input, output: outputTokens }
        const nano = (input - tokens.cached) * 3000 + tokens.cached * 300 + outputTokens * 15_000
        served.set(number, nano)
        const usage = {
          number,
          prompt_tokens: input,
          completion_tokens: outputTokens,
          prompt_tokens_details: { cached_tokens: tokens.cached },
        }
        const calls =
          results.length === 0 && targets.length > 0
            ? targets.map((to) => [`ask_${to}`, { message: 'Job' }])
            : undefined
        return { text: 'Done', calls, usage }
      }
    }
    const desk = await openDesk({ agents, scripts, limits: { runCost } })
    desk.workbench.settings.set({ monthlyCapNano })
    runIds.push(...(await Promise.all([desk.start('One'), desk.start('Two')])))
    const runs = await Promise.all(
      runIds.map(async (runId) => {
        let run = await desk.settled(runId)
        for (; !hasEnded(run.state); seen.waits++) run = await provide(desk, run)
        return run
      }),
    )

    expect(Math.min(...lowest, ...roomLeft(desk))).toBeGreaterThanOrEqual(0)
    desk.expectBooksClosed()
    expect(desk.workbench.books.verify()).toEqual([])
    const receipts = desk.receipts()
    const reported = receipts.filter(({ basis }) => basis === 'reported')
    expect(reported.map(({ costNano }) => costNano)).toEqual(
      reported.map(({ rawUsage }) => served.get(rawUsage.number)),
    )
    expect(new Set(reported.map(({ rawUsage }) => rawUsage.number)).size).toBe(reported.length)
    // A call that is stopped on its way has an estimate, whether or not the server got as far as billing it.
    expect(receipts.length).toBeGreaterThanOrEqual(served.size)
    if (runs.every(({ state }) => state === 'completed')) expect(reported).toHaveLength(served.size)
    const activities = runs.flatMap((run) => Object.values(run.agents))
    expect(activities.reduce((net, { feesPaidNano, feesEarnedNano }) => net + feesPaidNano - feesEarnedNano, 0)).toBe(0)
    await desk.workbench.close()
  })
  await fc.assert(property, { seed: 11, numRuns: 30 })
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(0)
})
