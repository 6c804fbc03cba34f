import { costNano, PROVIDER_FIGURE } from '../domain/cost.ts'
import { exactUsd } from '../domain/money.ts'
import { USER } from '../domain/team.ts'
import type { Store } from '../store/store.ts'
import { FOLDER_ACCOUNT } from './accounts.ts'
import { marksOf } from './entries.ts'
import { type EntryLists, readEntries, type StoredEntry } from './entry-lists.ts'
import { FOLDED, ROLLUPS, rowsOf } from './rollups.ts'

const usd = (nano: number) => `$${exactUsd(nano)}`
const walletOf = (agent: string) => `'wallet:' || team_id || '/' || ${agent}`
const COSTS = `kind in ('receipt', 'correction')`

/** The rules of posting, stated apart from the code that posts, so that each checks the other. */
const MOVES = `
  select ${walletOf('agent')}, day, amount_nano, 0 from entries where ${COSTS} or kind = 'fee'
  union all select caller, day, amount_nano, 0 from entries where (${COSTS} or kind = 'fee') and caller != '${USER}'
  union all select 'run:' || run_id, day, amount_nano, 0 from entries where ${COSTS}
  union all select '${FOLDER_ACCOUNT}', day, amount_nano, 0 from entries where ${COSTS}
  union all select ${walletOf('agent')}, day, 0, iif(kind = 'top-up', 1, -1) * amount_nano from entries where kind in ('top-up', 'transfer')
  union all select ${walletOf('earner')}, day, 0, amount_nano from entries where kind = 'transfer'`

/**
 * Every way in which the books differ from their entries, in words. Each check is one statement or reads only what
 * never changes, so other processes may go on spending meanwhile.
 */
export function verify(store: Store, entries: EntryLists): string[] {
  const receipts = entries.all({}).flatMap((batch) => batch.flatMap((entry) => priceFaults(store, entry)))
  return [...balanceFaults(store), ...rollupFaults(store), ...receipts, ...holdFaults(store)]
}

function balanceFaults(store: Store): string[] {
  return store
    .sql<{ account: string; day: string; spent: number; added: number }>(
      `with moves (account, day, spent, added) as (${MOVES} union all select account, day, -spent_nano, -added_nano from balances)
       select account, day, sum(spent) as spent, sum(added) as added from moves group by 1, 2
       having sum(spent) != 0 or sum(added) != 0`,
    )
    .all()
    .flatMap(({ account, day, ...gaps }) =>
      Object.entries(gaps)
        .filter(([, nano]) => nano !== 0)
        .map(
          ([what, nano]) =>
            `The balance of ${account} on ${day} has ${usd(Math.abs(nano))} ${nano < 0 ? 'more' : 'less'} ${what} than its entries.`,
        ),
    )
}

function rollupFaults(store: Store): string[] {
  return ROLLUPS.flatMap((rollup) => {
    const { table, keys, figures } = rollup
    const kept = `select ${keys}, ${figures} from ${table}`
    return store
      .sql<Record<string, string>>(
        `with due (${keys}, ${figures}) as materialized (${rowsOf(rollup, `id <= ${FOLDED}`)})
         select ${keys} from (select * from due except ${kept}) union select ${keys} from (${kept} except select * from due)`,
      )
      .all()
      .map((row) => `The row of ${table} for ${JSON.stringify(row)} differs from its entries.`)
  })
}

function priceFaults(store: Store, entry: StoredEntry): string[] {
  const { id, kind, usage, rates, amountNano } = entry
  if (kind !== 'receipt' && kind !== 'correction') return []
  const faults: string[] = []
  const [corrected] = entry.corrects === null ? [] : readEntries(store, 'id = @id', { id: entry.corrects })
  if (rates && entry.priceSource !== PROVIDER_FIGURE) {
    const dueNano = costNano(usage, rates) - (corrected?.rates ? costNano(usage, corrected.rates) : 0)
    if (dueNano !== amountNano)
      faults.push(`Entry ${id} is for ${usd(amountNano)}, but its tokens and rates come to ${usd(dueNano)}.`)
  }
  const marks = [entry.estimatedCalls, entry.unknownCalls, entry.cacheSavedNano]
  if (marksOf(entry, corrected).some((mark, index) => mark !== marks[index]))
    faults.push(`Entry ${id} is counted with another basis or cache saving than it has.`)
  return faults
}

/** A fee stays held while its task waits, whether or not a process owns the run. */
function holdFaults(store: Store): string[] {
  return store
    .sql<{ kind: string; nano: number; runId: string; wallet: string }>(
      `select kind, amount_nano as nano, run_id as runId, wallet from holds left join runs on runs.id = run_id
       where runs.owner is null and (kind = 'call' or runs.id is null or ended_at is not null)`,
    )
    .all()
    .map(
      ({ kind, nano, runId, wallet }) =>
        `${usd(nano)} of ${wallet} is still held for a ${kind} of run ${runId}, on which nothing works.`,
    )
}
