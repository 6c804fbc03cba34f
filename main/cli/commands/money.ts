import { exactUsd, formatUsd } from '../../../agents/domain/money.ts'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { WARN_AT, type WalletView } from '../../../agents/domain/reports.ts'
import { agentIn } from '../../../agents/domain/team.ts'
import type { Inbox } from '../../../agents/inbox.ts'
import { costsTable } from '../costs.ts'
import { print, printJson, table } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

interface WalletOptions extends CommonOptions {
  add?: number
  move?: number
  to?: string
}

export function walletCommand(path: string, agent: string | undefined, options: WalletOptions) {
  return withWorkbench(options, async ({ teams, books, inbox }) => {
    const loaded = teams.describe(path)
    if (agent) agentIn(loaded.team, agent)
    if (options.add !== undefined) {
      if (!agent) throw new Refusal('bad-input', 'Name the agent to top up: switchboard wallet TEAM AGENT --add USD')
      await books.topUp(loaded, agent, options.add)
    }
    if (options.move !== undefined || options.to !== undefined) {
      if (!agent || options.move === undefined || !options.to)
        throw new Refusal(
          'bad-input',
          'Name both wallets and the amount: switchboard wallet TEAM AGENT --move USD --to AGENT',
        )
      await books.transfer(loaded, agent, options.to, options.move)
    }
    const wallets = books.wallets(loaded).filter((wallet) => !agent || [agent, options.to].includes(wallet.agent))
    const figures = ['budget', 'added', 'spent', 'held', 'left'] as const
    if (options.json) {
      return printJson(
        wallets.map((wallet) => ({
          agent: wallet.agent,
          owner: wallet.owner,
          period: wallet.period,
          ...Object.fromEntries(figures.map((name) => [`${name}Usd`, exactUsd(wallet[`${name}Nano`])])),
          ...(isLow(wallet) && { low: true }),
        })),
      )
    }
    const rows = wallets.map((w) => [w.agent, w.owner, w.period, ...figures.map((name) => formatUsd(w[`${name}Nano`]))])
    print(table([['Agent', 'Owner', 'Period', 'Budget', 'Added', 'Spent', 'Held', 'Left'], ...rows], 3))
    for (const wallet of wallets.filter(isLow))
      print(`The wallet of ${wallet.agent} has used ${WARN_AT * 100}% or more of its budget.`)
    const raised = options.add === undefined ? options.to : agent
    if (raised)
      for (const runId of waitingFor(inbox, loaded.id, raised))
        print(`A run waits for this wallet: switchboard resume ${runId}`)
  })
}

function isLow({ spentNano, budgetNano, addedNano }: WalletView): boolean {
  return spentNano > 0 && spentNano >= WARN_AT * (budgetNano + addedNano)
}

function waitingFor(inbox: Inbox, teamId: string, agent: string): Set<string> {
  const waiting = inbox
    .list('owner')
    .filter(({ wait }) => wait.kind === 'funds' && wait.shortfall.scope === 'wallet' && wait.shortfall.agent === agent)
  return new Set(waiting.filter((item) => item.teamId === teamId).map(({ runId }) => runId))
}

export function capCommand(monthlyCapNano: number | undefined, options: CommonOptions) {
  return withWorkbench(options, async ({ settings, store }) => {
    const now = settings.set({ monthlyCapNano })
    await store.committed()
    print(`All teams together may spend ${formatUsd(now.monthlyCapNano)} a month.`)
  })
}

export function repriceCommand(path: string, runId: string, options: CommonOptions) {
  return withWorkbench(options, async ({ teams, books }) => {
    const loaded = teams.describe(path)
    const changeNano = await books.reprice(loaded, runId)
    print(`The run's cost changed by ${formatUsd(changeNano)}.\n`)
    print(costsTable(books.reports.byAgent({ teamId: loaded.id, runId })))
  })
}
