import { join } from 'node:path'
import * as fc from 'fast-check'
import { costNano, NO_SPEND, NO_USAGE } from '../../agents/domain/cost.ts'
import { Balances, dayOf } from '../../agents/ledger/accounts.ts'
import { correctRun } from '../../agents/ledger/corrections.ts'
import { Entries } from '../../agents/ledger/entries.ts'
import { Reports } from '../../agents/ledger/reports.ts'
import { Journal } from '../../agents/store/journal.ts'
import { Store } from '../../agents/store/store.ts'
import { scratchDir } from '../support/desk.ts'

export const RATES = { input: 3e9, cachedInput: 3e8, cacheWrite: 375e7, output: 15e9 }
const DAYS = ['2026-12-31', '2027-01-01', '2027-01-15', '2027-01-31', '2027-02-01', '2027-02-28', '2027-03-02']
const agent = fc.constantFrom('a', 'b', 'c')
const owner = fc.constantFrom('me', 'site', 'client')
const day = fc.constantFrom(...DAYS)
const tokens = fc.nat(5000)
const keys = {
  team: fc.constantFrom('one', 'two'),
  run: fc.constantFrom(...Array.from({ length: 30 }, (_, index) => `run-${index}`)),
  agent,
  model: fc.constantFrom('small', 'large'),
  owner,
  caller: fc.constantFrom('user', 'caller:shop'),
  asker: agent,
}

const sometimes = (value) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, value)
export const filters = fc.record({
  ...Object.fromEntries(Object.entries(keys).map(([name, value]) => [name, sometimes(value)])),
  from: fc.option(day, { nil: undefined, freq: 2 }),
  to: fc.option(day, { nil: undefined, freq: 2 }),
})

const deeds = fc.record({
  ...keys,
  day,
  kind: fc.constantFrom(...Array(6).fill('receipt'), 'tool', 'fee', 'fee', 'skill', 'claim', 'reprice', 'top-up'),
  basis: fc.constantFrom(...Array(12).fill('reported'), 'estimated', 'unknown'),
  lineage: fc.array(agent, { maxLength: 3 }),
  earner: agent,
  earnerOwner: owner,
  counts: fc.tuple(fc.oneof(tokens, fc.nat(300_000)), tokens, tokens, tokens),
  nano: fc.integer({ min: 1, max: 1e8 }),
})

/** Posts random entries of every kind through the real code. A run belongs to one team and one caller. */
export async function randomLedger(seed, count) {
  const store = new Store(join(scratchDir(), 'ledger.db'))
  let now = 0
  const entries = new Entries(store, new Balances(store, () => now), () => now)
  const journal = new Journal(store)
  for (const deed of await fc.sample(deeds, { seed, numRuns: count, unbiased: true })) {
    const { kind, run: runId, agent, owner, model, basis, lineage, earner, earnerOwner, nano } = deed
    now = new Date(`${deed.day}T12:00`).getTime()
    const number = Number(runId.slice(4))
    const wallet = { teamId: number % 2 ? 'one' : 'two', agent, owner, day: dayOf(now) }
    const payer = {
      ...wallet,
      runId,
      taskId: runId,
      caller: number % 3 ? 'user' : 'caller:shop',
      askedBy: deed.asker,
      lineage,
    }
    const [fresh, cachedInputTokens, cacheWriteTokens, outputTokens] = deed.counts
    const inputTokens = 1 + fresh + cachedInputTokens + cacheWriteTokens
    const usage = { ...NO_USAGE, inputTokens, cachedInputTokens, cacheWriteTokens, outputTokens }
    const rates = basis === 'unknown' ? null : RATES
    const said = nano % 3 ? { ...NO_SPEND, calls: 2, inputTokens, costNano: nano, basis } : null
    const posts = {
      receipt: {
        kind,
        ...payer,
        model,
        basis,
        usage,
        rates,
        rawUsage: usage,
        amountNano: rates ? costNano(usage, rates) : 0,
      },
      tool: { kind: 'receipt', ...payer, model: 'search', basis: 'reported', rates: null, amountNano: nano },
      fee: { kind, ...payer, earner, earnerOwner, amountNano: nano },
      skill: { kind, ...payer, amountNano: 0 },
      claim: { kind, ...payer, amountNano: said?.costNano ?? 0, basis: said?.basis, rawUsage: said },
      'top-up': { kind, ...wallet, amountNano: nano },
    }
    const tariff = { source: 'a test', tierStarts: [], ratesFor: () => ({ ...RATES, input: nano * 50 }) }
    if (kind === 'reprice') correctRun({ store, journal, entries }, { runId, agent, model }, tariff)
    else entries.post(posts[kind])
  }
  store.flush()
  return { store, reports: new Reports(store), rows: store.sql('select * from entries').all() }
}
