import { stringify } from 'csv-stringify/sync'
import type { Figures, LedgerFilter, LedgerLine, LedgerQuery } from '../domain/ledger-views.ts'
import { exactUsd } from '../domain/money.ts'
import type { StoredEntry } from './entry-lists.ts'
import type { Reports } from './reports.ts'

export interface ExportQuery extends Omit<LedgerQuery, 'offset' | 'limit'> {
  format: 'csv' | 'json'
  of: 'lines' | 'entries'
}

type Fields = Record<string, string | number | null>

const names = (text: string) => text.split(/\s+/)
const FIGURE_COLUMNS = names(`calls inputTokens cachedInputTokens outputTokens costUsd basis estimatedCalls unknownCalls
  feesPaidUsd feesEarnedUsd cacheSavedUsd skillAnswers claimedUsd claimedBasis`)
const ENTRY_COLUMNS = [
  ...names('id at day kind team run task agent owner caller asker model'),
  ...FIGURE_COLUMNS,
  ...names('cacheWriteTokens longWriteTokens reasoningTokens priceSource corrects toAgent toOwner budgetUsd'),
]

/** What a spreadsheet may take for a formula, also after it has trimmed the cell. */
const FORMULA = /^(?:[\t\r\n]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u

/** Text is quoted, so that it stays one cell where the separator is a semicolon. Our own amounts stay numbers. */
export function toCsv(records: Fields[], columns: string[], header: boolean): string {
  const string = (value: string, { column }: { column?: string | number }) =>
    String(column).endsWith('Usd')
      ? value
      : { value: FORMULA.test(value) ? `'${value}` : value, quoted: /[;\t]/.test(value) }
  return stringify(records, { header, columns, cast: { string } })
}

/** The text of a file, in pieces. `costUsd` is what is known of the cost, so that it adds up; `basis` marks the rest. */
export function* exportLedger(reports: Reports, query: ExportQuery): Generator<string> {
  const { columns, batches, total } =
    query.of === 'lines' ? lineTable(reports, query) : entryTable(reports, query.filter)
  if (query.format === 'csv') {
    yield toCsv([], columns, true)
    for (const batch of batches) yield toCsv(batch, columns, false)
    if (total) yield toCsv([{ row: 'total', ...total }], columns, false)
    return
  }
  const head = { filter: query.filter, ...(total && { by: query.by, total }) }
  yield `${JSON.stringify(head).slice(0, -1)},"${query.of}":[`
  const fields = columns.filter((name) => name !== 'row')
  let separator = '\n'
  for (const batch of batches) {
    yield batch.length === 0 ? '' : separator + batch.map((record) => JSON.stringify(record, fields)).join(',\n')
    if (batch.length > 0) separator = ',\n'
  }
  yield '\n]}\n'
}

interface Table {
  columns: string[]
  batches: Iterable<Fields[]>
  total?: Fields
}

function lineTable(reports: Reports, { filter, by, sort }: ExportQuery): Table {
  const { batches, total } = reports.lines.all({ filter, by, sort })
  const fields = ({ key, label, at, withDelegates, ...figures }: LedgerLine): Fields => ({
    row: 'line',
    [by]: key,
    prompt: label ?? null,
    startedAt: at === undefined ? null : new Date(at).toISOString(),
    ...figureFields(figures),
    ...(withDelegates && {
      withDelegatesUsd: exactUsd(withDelegates.costNano),
      withDelegatesBasis: withDelegates.basis,
    }),
  })
  return {
    columns: [
      ...['row', by, ...(by === 'run' ? ['prompt', 'startedAt'] : []), ...FIGURE_COLUMNS],
      ...(by === 'agent' ? ['withDelegatesUsd', 'withDelegatesBasis'] : []),
    ],
    batches: Iterator.from(batches).map((lines) => lines.map(fields)),
    total: figureFields(total),
  }
}

function figureFields({ spend: { costNano, ...spend }, claims, ...figures }: Figures): Fields {
  return {
    ...spend,
    costUsd: exactUsd(costNano),
    estimatedCalls: figures.estimatedCalls,
    unknownCalls: figures.unknownCalls,
    feesPaidUsd: exactUsd(figures.feesPaidNano),
    feesEarnedUsd: exactUsd(figures.feesEarnedNano),
    cacheSavedUsd: exactUsd(figures.cacheSavedNano),
    skillAnswers: figures.skillAnswers,
    claimedUsd: claims ? exactUsd(claims.spend.costNano) : null,
    claimedBasis: claims ? (claims.unreported > 0 ? 'unknown' : claims.spend.basis) : null,
  }
}

function entryTable(reports: Reports, filter: LedgerFilter): Table {
  const batches = reports.entries.all(filter).map((entries) => entries.map((entry) => entryFields(entry, filter)))
  return { columns: ENTRY_COLUMNS, batches }
}

/** Each column adds up to the view's total: a correction repeats no tokens, and a fee has only its sides in the filter. */
function entryFields(entry: StoredEntry, filter: LedgerFilter): Fields {
  const { id, day, kind, agent, owner, caller, model, priceSource, corrects, estimatedCalls, unknownCalls } = entry
  const isCost = kind === 'receipt' || kind === 'correction'
  const usdIf = (applies: boolean) => (applies ? exactUsd(entry.amountNano) : null)
  const feeOf = (agent: string | null, owner: string | null) =>
    usdIf(kind === 'fee' && (filter.agent ?? agent) === agent && (filter.owner ?? owner) === owner)
  const fields = {
    ...{ id, day, kind, agent, owner, caller, model, priceSource, corrects, estimatedCalls, unknownCalls },
    at: new Date(entry.at).toISOString(),
    team: entry.teamId,
    run: entry.runId,
    task: entry.taskId,
    asker: entry.askedBy,
    costUsd: usdIf(isCost),
    basis: isCost ? entry.basis : null,
    feesPaidUsd: feeOf(agent, owner),
    feesEarnedUsd: feeOf(entry.earner, entry.earnerOwner),
    cacheSavedUsd: exactUsd(entry.cacheSavedNano),
    skillAnswers: Number(kind === 'skill'),
    claimedUsd: usdIf(kind === 'claim'),
    claimedBasis: kind === 'claim' ? (entry.basis ?? 'unknown') : null,
    toAgent: entry.earner,
    toOwner: entry.earnerOwner,
    budgetUsd: usdIf(kind === 'top-up' || kind === 'transfer'),
  }
  return kind === 'receipt' ? { ...fields, calls: 1, longWriteTokens: 0, ...entry.usage } : fields
}
