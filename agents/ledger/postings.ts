import type { LedgerFilter } from '../domain/ledger-views.ts'

/** The sizes of input at which the catalogue's rates rise. Calls within one band can be priced together. */
const BAND_TOPS = [100_000, 128_000, 199_999, 200_000, 256_000, 272_000, 512_000]
/** The band of what used no tokens, such as a search. */
export const NO_TOKENS = ''

const IS_RECEIPT = `kind = 'receipt'`
const NO_ID = Number.MAX_SAFE_INTEGER

/** A receipt's own figure, or the one that a remote agent claims. */
const counted = (own: string, claimed: string) =>
  `case kind when 'receipt' then ${own} when 'claim' then coalesce(raw_usage ->> '${claimed}', 0) else 0 end`
const marked = (basis: string) => `iif(kind = 'claim', basis is '${basis}', ${basis}_calls)`

const KEYS = {
  day: 'day',
  month: 'substr(day, 1, 7)',
  team: 'team_id',
  run: `coalesce(run_id, '')`,
  agent: 'agent',
  model: `coalesce(model, '')`,
  owner: 'owner',
  caller: `coalesce(caller, '')`,
  asker: `coalesce(asked_by, '')`,
  lineage: `coalesce(lineage, '[]')`,
  other_owner: `coalesce(earner_owner, '')`,
  /** Where this is not empty, the figures are a remote agent's word and no part of our own. */
  claim: `iif(kind = 'claim', iif(raw_usage = 'null', 'silent', 'made'), '')`,
  band: `case when input_tokens + output_tokens = 0 then '${NO_TOKENS}'
    ${BAND_TOPS.map((top) => `when input_tokens <= ${top} then '${top}'`).join(' ')} else 'more' end`,
}

const FIGURES = {
  calls: counted('1', 'calls'),
  input: counted('input_tokens', 'inputTokens'),
  cached: counted('cached_input_tokens', 'cachedInputTokens'),
  output: counted('output_tokens', 'outputTokens'),
  cost_nano: `iif(kind = 'fee', 0, amount_nano)`,
  paid_nano: `iif(kind = 'fee', amount_nano, 0)`,
  earned_nano: '0',
  estimated: marked('estimated'),
  unknown: marked('unknown'),
  saved_nano: 'cache_saved_nano',
  /** Those that a skill answered or, in a claim, a remote agent. */
  tasks: `kind in ('skill', 'claim')`,
  written: `iif(${IS_RECEIPT}, cache_write_tokens, 0)`,
  long_written: `iif(${IS_RECEIPT}, long_write_tokens, 0)`,
  reasoning: `iif(${IS_RECEIPT}, reasoning_tokens, 0)`,
  /** The least and the greatest id of a receipt, so that a list of them knows where to look. */
  first_id: `iif(${IS_RECEIPT}, id, ${NO_ID})`,
  last_id: `iif(${IS_RECEIPT}, id, 0)`,
}

export type Key = keyof typeof KEYS
export type Figure = keyof typeof FIGURES
export type Column = Key | Figure

const PAYING: Record<Column, string> = { ...KEYS, ...FIGURES }
const EARNING = {
  ...PAYING,
  agent: 'earner',
  owner: 'earner_owner',
  other_owner: 'owner',
  paid_nano: '0',
  earned_nano: 'amount_nano',
}

export const ALL_FIGURES = Object.keys(FIGURES) as Figure[]

/** SQL for what the entries that meet `condition` add to the views. A fee is posted twice: as paid, and as earned. */
export function postings(columns: readonly Column[], condition: string): string {
  const side = (from: Record<Column, string>, kinds: string) =>
    `select ${[...new Set(columns)].map((name) => `${from[name]} as ${name}`)} from entries where ${condition} and ${kinds}`
  return `${side(PAYING, `kind not in ('top-up', 'transfer')`)} union all ${side(EARNING, `kind = 'fee'`)}`
}

export function aggregateOf(figure: Figure): 'min' | 'max' | 'sum' {
  return figure === 'first_id' ? 'min' : figure === 'last_id' ? 'max' : 'sum'
}

const FILTERS = ['team', 'run', 'agent', 'model', 'owner', 'caller', 'asker'] as const

/** The keys that a filter fixes, apart from its period. */
export const keysOf = (filter: LedgerFilter): Key[] => FILTERS.filter((key) => filter[key] !== undefined)

/** SQL that is true of the postings in a filter, with the filter's fields as its parameters. */
export function matching(filter: LedgerFilter, nameOf: (key: Key) => string = (key) => key): string {
  const period = [filter.from && 'day >= @from', filter.to && 'day <= @to'].filter(Boolean)
  return [...keysOf(filter).map((key) => `${nameOf(key)} = @${key}`), ...period].join(' and ') || 'true'
}

/** The same for entries. A fee is in a filter if either of its sides is. */
export function matchingEntries(filter: LedgerFilter): string {
  const either = `(${matching(filter, (key) => PAYING[key])} or kind = 'fee' and ${matching(filter, (key) => EARNING[key])})`
  return filter.run === undefined ? either : `run_id = @run and ${either}`
}
