import { v7 } from 'uuid'
import { costNano, NO_USAGE } from '../agents/domain/cost.ts'
import { Balances } from '../agents/ledger/accounts.ts'
import { Entries } from '../agents/ledger/entries.ts'
import type { Store } from '../agents/store/store.ts'
import { RunTable } from '../agents/tasks/run-table.ts'

const YEAR_START = new Date(2026, 0, 1).getTime()
const YEAR_MS = 365 * 86_400_000
const CALLS_PER_RUN = 10
const DELEGATES = ['writer', 'critic', 'analyst', 'coder', 'editor']
const OWNERS = ['me', 'site', 'client']

export const RATES = { input: 3e9, cachedInput: 3e8, cacheWrite: 375e7, output: 15e9 }

/** A year of work, the same each time: 4 teams of 6 agents, 5 models, 3 owners and 20 callers. Returns the last run. */
export function fillLedger(store: Store, receipts: number): string {
  let seed = 1
  const below = (count: number) => {
    seed = (seed * 48_271) % 2_147_483_647
    return seed % count
  }
  let at = YEAR_START
  const entries = new Entries(store, new Balances(store, () => at), () => at)
  const runs = new RunTable(store)
  let runId = ''
  for (let posted = 0; posted < receipts; posted += CALLS_PER_RUN) {
    at = YEAR_START + Math.floor((posted / receipts) * YEAR_MS)
    runId = v7({ msecs: at })
    const team = below(4)
    const caller = below(4) === 0 ? 'user' : `caller:app-${below(19)}`
    const run = { teamId: `team-${team}`, runId, taskId: runId, caller }
    const manager = { ...run, agent: 'manager', owner: 'me', askedBy: caller, lineage: [] }
    const think = (payer: Omit<typeof manager, 'lineage'> & { lineage: string[] }, model: number) => {
      const inputTokens = below(50) === 0 ? 40_000 + below(200_000) : 500 + below(8000)
      const usage = { ...NO_USAGE, inputTokens, cachedInputTokens: below(inputTokens), outputTokens: below(900) }
      const bill = { usage, rates: RATES, amountNano: costNano(usage, RATES), rawUsage: usage }
      const basis = below(100) === 0 ? 'estimated' : 'reported'
      entries.post({ kind: 'receipt', ...payer, ...bill, basis, model: `model-${model % 5}` })
    }
    store.write(() => {
      runs.insert({
        ...{ ...run, teamHash: '', rootTaskId: runId, contextId: runId, agent: 'manager', prompt: `Job ${posted}` },
        ...{ state: 'completed', capNano: 2e9, owner: null, workedMs: 0, startedAt: at, endedAt: at },
      })
      for (let call = 0; call < 4; call++) think(manager, team)
      for (let sent = 0; sent < 2; sent++) {
        const index = below(DELEGATES.length)
        const [agent = '', owner = ''] = [DELEGATES[index], OWNERS[index % OWNERS.length]]
        const delegate = { ...run, agent, owner, askedBy: 'manager', lineage: ['manager'] }
        for (let call = 0; call < 3; call++) think(delegate, team + index)
        if (index === 1) entries.post({ kind: 'fee', ...manager, earner: agent, earnerOwner: owner, amountNano: 2e7 })
        if (index === 2) entries.post({ kind: 'skill', ...delegate, amountNano: 0 })
      }
    })
    if (posted % 5000 === 0) store.flush()
  }
  store.flush()
  return runId
}
