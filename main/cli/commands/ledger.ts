import * as z from 'zod'
import { formatCost } from '../../../agents/domain/cost.ts'
import type { Grouping, LedgerFilter, WhatIf } from '../../../agents/domain/ledger-views.ts'
import { exactUsd, formatUsd } from '../../../agents/domain/money.ts'
import type { PriceQuote } from '../../../agents/domain/prices.ts'
import { Refusal } from '../../../agents/domain/refusal.ts'
import type { LoadedTeam } from '../../../agents/domain/team-file.ts'
import { toCsv } from '../../../agents/ledger/export.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { agentJson, costsJson, costUsd } from '../costs.ts'
import { EXIT, print, printJson, table } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'
import { printEntries, printLines } from './ledger-tables.ts'

interface Options extends CommonOptions {
  by?: Grouping
  from?: string
  to?: string
  run?: string
  entries?: boolean
  whatIf?: string
  debts?: boolean
  verify?: boolean
  csv?: boolean
}

type Books = Workbench['books']

export function ledgerCommand(path: string | undefined, options: Options) {
  return withWorkbench(options, async (workbench) => {
    const { teams, books, runs } = workbench
    checkOptions(options)
    if (options.verify) return printDifferences(books.verify(), options)
    const loaded = path === undefined ? undefined : teams.describe(path)
    const { from, to, run, by = loaded || run ? 'agent' : 'team' } = options
    if (run) {
      runs.events(run)
      const [first] = books.reports.lines.page({ filter: { run }, by: 'team', limit: 1 }).lines
      if (loaded && first && first.key !== loaded.id)
        throw new Refusal('bad-input', `Run ${run} belongs to the team ${first.key}.`)
    }
    const filter = { team: loaded?.id, run, from, to }
    if (options.debts) return printDebts(books, filter, options)
    if (options.whatIf !== undefined) {
      const quote = await quoteFor(workbench, options.whatIf, loaded)
      return printWhatIf(books.whatIf(filter, options.whatIf, quote), options)
    }
    if (!options.json && !options.csv)
      return options.entries ? printEntries(books.reports, filter) : printLines(books.reports, filter, by)
    if (by === 'agent' && !options.by && !options.entries) return printAgents(books, filter, options)
    const file = books.export({
      filter,
      by,
      format: options.csv ? 'csv' : 'json',
      of: options.entries ? 'entries' : 'lines',
    })
    for await (const piece of file) {
      // A write fails once its reader, such as `head`, has left.
      if (await new Promise((written) => process.stdout.write(piece, written))) break
    }
  })
}

function checkOptions({ by, entries, whatIf, debts, verify, from, to, run }: Options): void {
  const views = { '--by': by, '--entries': entries, '--what-if': whatIf, '--debts': debts, '--verify': verify }
  const asked = Object.entries(views).flatMap(([flag, value]) => (value ? flag : []))
  if (asked.length > 1)
    throw new Refusal('bad-input', `${asked.join(' and ')} are different views. Ask for one at a time.`)
  if (verify && (from || to || run))
    throw new Refusal('bad-input', '--verify checks the whole data folder. Leave out --from, --to and --run.')
  for (const day of [from, to]) {
    if (day !== undefined && !z.iso.date().safeParse(day).success)
      throw new Refusal('bad-input', `"${day}" is not a day. Write it as 2027-01-31.`)
  }
  if (from && to && from > to) throw new Refusal('bad-input', `--from ${from} is later than --to ${to}.`)
}

function quoteFor({ models, prices }: Workbench, name: string, loaded: LoadedTeam | undefined): Promise<PriceQuote> {
  const own = new Map(Object.entries(loaded?.team.models ?? {}))
  const spec = own.get(name)
  if (spec) return models.quote(spec)
  if (name.includes('/') || own.size === 0) return prices.quote(name)
  throw new Refusal(
    'bad-input',
    `The team has no model "${name}". Name one of ${[...own.keys()].join(', ')}, or provider/id.`,
  )
}

function printDifferences(differences: string[], { json }: Options): void {
  if (differences.length > 0) process.exitCode = EXIT.failed
  if (json) printJson({ differences })
  else print(differences.join('\n') || 'Every balance, sum and receipt agrees with the entries.')
}

function printAgents({ reports }: Books, filter: LedgerFilter, { json }: Options): void {
  const rows = reports.agentRows(filter)
  const columns = ['agent', 'calls', 'inputTokens', 'cachedInputTokens', 'outputTokens', 'costUsd', 'basis']
  const records = rows.map((row) => ({ agent: row.agent, ...agentJson(row) }))
  if (json) printJson(costsJson(rows))
  else process.stdout.write(toCsv(records, [...columns, 'feesPaidUsd', 'feesEarnedUsd'], true))
}

function printDebts({ reports }: Books, filter: LedgerFilter, { json, csv }: Options): void {
  const debts = reports.debts(filter)
  const records = debts.map(({ from, to, amountNano }) => ({ from, to, amountUsd: exactUsd(amountNano) }))
  if (json) printJson(records)
  else if (csv) process.stdout.write(toCsv(records, ['from', 'to', 'amountUsd'], true))
  else if (debts.length === 0) print('No owner owes another anything.')
  else print(table([['Owner', 'Owes', 'Amount'], ...debts.map((d) => [d.from, d.to, formatUsd(d.amountNano)])], 2))
}

function printWhatIf(estimate: WhatIf, { whatIf, json, csv }: Options) {
  const { lines, matched = whatIf, ...total } = estimate
  const fields = ({ actual, estimateNano }: typeof total) => ({
    costUsd: costUsd(actual),
    basis: actual.basis,
    estimateUsd: exactUsd(estimateNano),
  })
  const agents = lines.map((line) => ({ agent: line.agent, ...fields(line) }))
  if (json) return printJson({ model: matched, ...fields(total), agents })
  if (csv) return process.stdout.write(toCsv(agents, ['agent', 'costUsd', 'basis', 'estimateUsd'], true))
  const rows = [...lines, { agent: 'Total', ...total }].map(({ agent, actual, estimateNano }) => [
    agent,
    formatCost(actual),
    formatCost({ costNano: estimateNano, basis: 'estimated' }),
  ])
  print(table([['Agent', 'Cost', `On ${matched}`], ...rows]))
  print('\nAn estimate from the same tokens: another model counts and answers differently.')
}
