import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { costNano, NO_USAGE } from '../../agents/domain/cost.ts'
import { exactUsd, formatUsd, parseUsd, usdToNano } from '../../agents/domain/money.ts'
import { EMPTY_RUN, reduceRun } from '../../agents/domain/run-reducer.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { openDesk } from '../support/desk.ts'

const nano = fc.oneof(fc.integer({ min: 0, max: 1e15 }), fc.integer({ min: 0, max: 1e6 }))

test('an amount survives being written and read, and never shows as zero', async () => {
  await fc.assert(
    fc.property(nano, (amount) => {
      expect(parseUsd(exactUsd(amount))).toBe(amount)
      expect(usdToNano(Number(exactUsd(amount)))).toBe(amount)
      expect(/[1-9]/.test(formatUsd(amount))).toBe(amount > 0)
    }),
    { seed: 1, numRuns: 1000 },
  )
  expect(['1,5', '-1', '1e3', '', '.', '0.0000000001'].map(parseUsd)).toEqual(Array(6).fill(undefined))
})

test('a cost is the exact product, rounded up by less than a nano-dollar', async () => {
  await fc.assert(
    fc.property(fc.nat(1e7), fc.integer({ min: 0, max: 1e12 }), (outputTokens, output) => {
      const cost = costNano({ ...NO_USAGE, outputTokens }, { input: 1, cachedInput: 1, cacheWrite: 1, output })
      const excess = BigInt(cost) * 1_000_000n - BigInt(outputTokens) * BigInt(output)
      expect(excess >= 0n && excess < 1_000_000n).toBe(true)
    }),
    { seed: 1, numRuns: 1000 },
  )
})

const agentPlan = fc.record({
  asks: fc.array(fc.nat(4), { maxLength: 3 }),
  next: fc.option(fc.nat(4), { freq: 2 }),
  quirk: fc.constantFrom('none', 'none', 'question', 'approve', 'fail', 'retry'),
  fee: fc.constantFrom(0, 0.002),
  budget: fc.constantFrom(0.005, 0.02, 1),
})
const moves = fc.array(fc.constantFrom('answer', 'answer', 'refuse', 'restart', 'stop'), { minLength: 8, maxLength: 8 })
const NEXT_STATES = {
  submitted: ['working', 'canceled'],
  working: ['input-required', 'completed', 'failed', 'rejected', 'canceled'],
  'input-required': ['working', 'canceled'],
}

/** Agent n may ask, or lead on to, only agents after it. */
function teamFrom(plans) {
  const later = (n, offsets) => offsets.flatMap((offset) => (n + 1 + offset < plans.length ? `a${n + 1 + offset}` : []))
  const agents = {}
  const scripts = {}
  for (const [n, { asks, next, quirk, fee, budget }] of plans.entries()) {
    const targets = later(
      n,
      asks.map((offset) => offset % 3),
    )
    const then = later(n, next === null ? [] : [next % 2])
    agents[`a${n}`] = {
      connections: [...new Set(targets)],
      then,
      fee,
      approve: quirk === 'approve',
      wallet: { budget },
      maxOutputTokens: 50,
    }
    const calls = targets.map((to) => [`ask_${to}`, { message: 'Job' }])
    if (quirk === 'question') calls.push(['request_input', { question: 'Which?' }])
    let tries = 0
    scripts[`a${n}`] = ({ results }) => {
      if (quirk === 'fail') return { error: { status: 400 } }
      if (quirk === 'retry' && tries++ === 0) return { error: { status: 503, headers: { 'retry-after': '0' } } }
      return results.length === 0 && calls.length > 0 ? { calls } : { text: 'Done' }
    }
  }
  return { agents, scripts }
}

test('whatever the team and whatever people do, tasks move legally and the money adds up', {
  timeout: 120_000,
}, async () => {
  const property = fc.asyncProperty(
    fc.array(agentPlan, { minLength: 3, maxLength: 5 }),
    moves,
    async (plans, moves) => {
      const desk = await openDesk(teamFrom(plans))
      let run = await desk.run()
      for (let round = 0; !hasEnded(run.state); round++) {
        expect(Object.values(run.tasks).filter(({ state }) => state === 'working' || state === 'submitted')).toEqual([])
        const task = run.waiting[round % run.waiting.length]
        const move = moves[round]
        if (move === 'restart') await desk.restart()
        if (move === 'stop' && round > 3) {
          await desk.workbench.runs.stop(run.runId)
          run = await desk.settled(run.runId)
        } else if (task.wait.kind === 'funds') {
          await desk.topUp(task.wait.shortfall.agent, task.wait.shortfall.neededNano + round * 1e6)
          run = await desk.resume(run.runId)
        } else
          run = await desk.answer(
            task,
            task.wait.kind === 'question' ? 'This' : { kind: move === 'refuse' ? 'refuse' : 'approve' },
          )
      }

      const events = [...desk.workbench.runs.events(run.runId)]
      const states = new Map()
      for (const { taskId, fact } of events.filter(({ fact }) => fact.type === 'task-state')) {
        expect(NEXT_STATES[states.get(taskId) ?? 'submitted']).toContain(fact.state)
        states.set(taskId, fact.state)
      }
      expect([...states.values()].every(hasEnded)).toBe(true)
      expect(events.reduce((view, event) => reduceRun(view, [event]), EMPTY_RUN)).toEqual(
        desk.workbench.runs.view(run.runId),
      )

      desk.expectBooksClosed()
      expect(desk.workbench.books.wallets(desk.load()).filter(({ leftNano }) => leftNano < 0)).toEqual([])
      const receipts = desk.receipts()
      if (receipts.every(({ basis }) => basis === 'reported')) expect(run.spend.costNano).toBe(desk.server.billedNano())
      for (const [id, { feesEarnedNano }] of Object.entries(run.agents)) {
        const paidTasks = run.tasksOf(id).filter(({ state, via }) => state === 'completed' && via !== 'prompt')
        expect(feesEarnedNano).toBe(paidTasks.length * usdToNano(desk.team.agents[id].fee))
      }
      await desk.workbench.close()
    },
  )
  await fc.assert(property, { seed: 7, numRuns: 40 })
})
