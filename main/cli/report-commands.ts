import { formatCost } from '../../agents/domain/cost.ts'
import { exactUsd, formatUsd } from '../../agents/domain/money.ts'
import { Refusal } from '../../agents/domain/refusal.ts'
import type { CallerRow } from '../../agents/domain/reports.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { agentIn } from '../../agents/domain/team.ts'
import { agentJson, costsJson, costsTable, costUsd } from './costs.ts'
import { oneLine, print, printJson, table } from './terminal.ts'
import { type CommonOptions, withWorkbench } from './with-workbench.ts'

const PAGE = 1000
const iso = (at: number) => new Date(at).toISOString()

export function walletCommand(path: string, agent: string | undefined, options: CommonOptions & { add?: number }) {
  return withWorkbench(options, async ({ teams, books }) => {
    const loaded = teams.describe(path)
    if (agent) agentIn(loaded.team, agent)
    if (options.add !== undefined) {
      if (!agent) throw new Refusal('bad-input', 'Name the agent to top up: switchboard wallet TEAM AGENT --add USD')
      await books.topUp(loaded, agent, options.add)
    }
    const wallets = books.wallets(loaded).filter((wallet) => !agent || wallet.agent === agent)
    const figures = ['budget', 'added', 'spent', 'held', 'left'] as const
    if (options.json) {
      return printJson(
        wallets.map((wallet) => ({
          agent: wallet.agent,
          owner: wallet.owner,
          period: wallet.period,
          ...Object.fromEntries(figures.map((name) => [`${name}Usd`, exactUsd(wallet[`${name}Nano`])])),
        })),
      )
    }
    const rows = wallets.map((w) => [w.agent, w.owner, w.period, ...figures.map((name) => formatUsd(w[`${name}Nano`]))])
    print(table([['Agent', 'Owner', 'Period', 'Budget', 'Added', 'Spent', 'Held', 'Left'], ...rows], 3))
  })
}

export function capCommand(monthlyCapNano: number | undefined, options: CommonOptions) {
  return withWorkbench(options, async ({ settings, store }) => {
    const now = settings.set({ monthlyCapNano })
    await store.committed()
    print(`All teams together may spend ${formatUsd(now.monthlyCapNano)} a month.`)
  })
}

export function runsCommand(options: CommonOptions & { limit?: number }) {
  return withWorkbench(options, ({ runs }) => {
    const listed = runs.list({ limit: options.limit ?? -1 })
    if (options.json) {
      return printJson(
        listed.map(({ costNano, startedAt, endedAt, ...run }) => ({
          ...run,
          startedAt: iso(startedAt),
          endedAt: endedAt && iso(endedAt),
          costUsd: costUsd({ costNano, basis: run.basis }),
        })),
      )
    }
    if (listed.length === 0) return print('No runs yet. Start one with: switchboard run TEAM PROMPT')
    const started = (at: number) => new Date(at).toLocaleString('sv').slice(0, 16)
    const rows = listed.map((r) => [
      r.runId,
      started(r.startedAt),
      r.teamId,
      r.state,
      oneLine(r.prompt, 40),
      formatCost(r),
    ])
    print(table([['Run', 'Started', 'Team', 'State', 'Prompt', 'Cost'], ...rows], 5))
  })
}

export function logCommand(runId: string, options: CommonOptions) {
  return withWorkbench(options, ({ runs, wire }) => {
    runs.events(runId)
    for (let page = wire.list({ runId, limit: PAGE }); page.length > 0; ) {
      for (const { seq, at, from, to, taskId, method, summary } of page) {
        if (options.json) printJson({ seq, at: iso(at), from, to, taskId, body: JSON.parse(wire.body(seq)) })
        else print(`${seq}  ${iso(at).slice(11, 23)}  ${from} → ${to}  ${method}  ${oneLine(summary, 70)}`.trimEnd())
      }
      page = wire.list({ runId, limit: PAGE, after: page.at(-1)?.seq })
    }
  })
}

export function ledgerCommand(
  path: string,
  options: CommonOptions & { csv?: boolean; run?: string; callers?: boolean },
) {
  return withWorkbench(options, async ({ teams, books, runs }) => {
    if (options.run) runs.events(options.run)
    const teamId = teams.describe(path).id
    if (options.callers) return printCallers(books.reports.byCaller(teamId), options.json)
    const rows = books.reports.byAgent({ teamId, runId: options.run })
    if (options.json) return printJson(costsJson(rows))
    if (!options.csv) return print(costsTable(rows))
    const { stringify } = await import('csv-stringify/sync')
    const columns = ['agent', 'calls', 'inputTokens', 'cachedInputTokens', 'outputTokens', 'costUsd', 'basis']
    const records = rows.map((row) => ({ agent: row.agent, ...agentJson(row) }))
    process.stdout.write(
      stringify(records, {
        header: true,
        columns: [...columns, 'feesPaidUsd', 'feesEarnedUsd'],
        escape_formulas: true,
      }),
    )
  })
}

function printCallers(rows: CallerRow[], json: boolean | undefined): void {
  const named = rows.map(({ caller, runs, spend }) => ({ caller: callerNameOf(caller) ?? caller, runs, spend }))
  if (json)
    printJson(
      named.map(({ spend, ...row }) => ({ ...row, calls: spend.calls, costUsd: costUsd(spend), basis: spend.basis })),
    )
  else
    print(
      table([
        ['Caller', 'Runs', 'Calls', 'Cost'],
        ...named.map((r) => [r.caller, `${r.runs}`, `${r.spend.calls}`, formatCost(r.spend)]),
      ]),
    )
}

export function repriceCommand(path: string, runId: string, options: CommonOptions) {
  return withWorkbench(options, async ({ teams, books }) => {
    const loaded = teams.describe(path)
    const changeNano = await books.reprice(loaded, runId)
    print(`The run's cost changed by ${formatUsd(changeNano)}.\n`)
    print(costsTable(books.reports.byAgent({ teamId: loaded.id, runId })))
  })
}
