import { formatClaims, formatCost } from '../../../agents/domain/cost.ts'
import type { Figures, Grouping, LedgerFilter, LedgerLine } from '../../../agents/domain/ledger-views.ts'
import { formatUsd } from '../../../agents/domain/money.ts'
import { callerNameOf } from '../../../agents/domain/serving.ts'
import type { Reports } from '../../../agents/ledger/reports.ts'
import { countCells } from '../costs.ts'
import { localMinute, oneLine, print, table } from '../terminal.ts'

const NAME_LENGTH = 60

export function printLines(reports: Reports, filter: LedgerFilter, by: Grouping): void {
  const { batches, total } = reports.lines.all({ filter, by })
  const lines = [...batches].flat()
  const delegates = lines.some(({ withDelegates, spend }) => withDelegates && withDelegates.costNano !== spend.costNano)
  const optional: [string, unknown, (line: Figures & Partial<LedgerLine>) => string][] = [
    ['With delegates', delegates, ({ withDelegates }) => (withDelegates ? formatCost(withDelegates) : '')],
    ['Fees paid', total.feesPaidNano, (line) => formatUsd(line.feesPaidNano)],
    ['Fees earned', total.feesEarnedNano, (line) => formatUsd(line.feesEarnedNano)],
    ['Remote', total.claims, ({ claims }) => (claims ? formatClaims(claims) : '')],
  ]
  const extras = optional.filter(([, shown]) => shown)
  const row = (name: string, line: Figures & Partial<LedgerLine>) => [
    name,
    ...(by === 'run' ? [oneLine(line.label ?? '', 40)] : []),
    ...countCells(line.spend),
    line.claims && line.key !== undefined && line.spend.calls === 0 ? '' : formatCost(line.spend),
    ...extras.map(([, , cell]) => cell(line)),
  ]
  const names = [by.replace(/^./, (first) => first.toUpperCase()), ...(by === 'run' ? ['Prompt'] : [])]
  const head = [...names, 'Calls', 'Input', 'Cached', 'Output', 'Cost', ...extras.map(([title]) => title)]
  const nameOf = (key: string) => oneLine(callerNameOf(key) ?? key, NAME_LENGTH) || '(none)'
  print(table([head, ...lines.map((line) => row(nameOf(line.key), line)), row('Total', total)], names.length))
  const notes = [
    total.estimatedCalls > 0 && `Calls with an estimated cost: ${total.estimatedCalls}`,
    total.unknownCalls > 0 && `Calls with an unknown cost: ${total.unknownCalls}`,
    total.cacheSavedNano !== 0 && `Saved by caching: ${formatUsd(total.cacheSavedNano)}`,
    total.skillAnswers > 0 && `Tasks that skills answered with no model: ${total.skillAnswers}`,
  ].filter(Boolean)
  if (notes.length > 0) print(`\n${notes.join('\n')}`)
}

/** A table for each batch, so that a long ledger is never held whole. */
export function printEntries(reports: Reports, filter: LedgerFilter): void {
  for (const entries of reports.entries.all(filter)) {
    const rows = entries.map(({ id, at, kind, agent, model, earner, amountNano, basis }) => [
      `${id}`,
      localMinute(at),
      kind,
      agent,
      oneLine(model ?? earner ?? '', NAME_LENGTH),
      formatCost({ costNano: amountNano, basis: basis ?? (kind === 'claim' ? 'unknown' : 'reported') }),
    ])
    if (rows.length > 0) print(table([['Entry', 'When', 'Kind', 'Agent', 'For', 'Amount'], ...rows], 5))
  }
  print(`\nPaid to providers: ${formatCost(reports.lines.total(filter).spend)}`)
}
