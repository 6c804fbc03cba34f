import { exactUsd, formatUsd } from '../../../agents/domain/money.ts'
import { print, printJson, table, tell } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

interface TermsOptions extends CommonOptions {
  agents?: string[]
  rate?: number
  budget?: number
  admin?: boolean
}

const termsOf = ({ agents, rate, budget, admin }: TermsOptions) => ({ agents, rate, dailyBudgetNano: budget, admin })

export function addTokenCommand(name: string, options: TermsOptions): Promise<void> {
  return withWorkbench(options, async ({ callers, store }) => {
    const token = callers.add(name, termsOf(options))
    await store.committed()
    if (options.json) printJson({ name, token })
    else print(token)
    if (process.stdout.isTTY) tell('Copy it now: only its hash is kept.')
  })
}

export function changeTokenCommand(name: string, options: TermsOptions): Promise<void> {
  return withWorkbench(options, async ({ callers, store }) => {
    callers.change(name, termsOf(options))
    await store.committed()
    tell(`Changed the terms of ${name}.`)
  })
}

export function revokeTokenCommand(name: string, options: CommonOptions): Promise<void> {
  return withWorkbench(options, async ({ callers, store }) => {
    callers.revoke(name)
    await store.committed()
    tell(`Revoked ${name}.`)
  })
}

export function listTokensCommand(options: CommonOptions): Promise<void> {
  return withWorkbench(options, ({ callers }) => {
    const listed = callers.list()
    if (options.json) {
      return printJson(
        listed.map(({ name, agents, rate, admin, revokedAt, dailyBudgetNano, spentTodayNano }) => ({
          ...{ name, agents, rate, admin, revoked: revokedAt !== null },
          budgetUsd: exactUsd(dailyBudgetNano),
          spentTodayUsd: exactUsd(spentTodayNano),
        })),
      )
    }
    if (listed.length === 0) return print('No callers yet. Add one with: switchboard token add NAME')
    const rows = listed.map((caller) => [
      caller.name,
      caller.revokedAt ? 'revoked' : caller.admin ? 'admin' : 'active',
      caller.agents?.join(', ') ?? 'all',
      String(caller.rate ?? 'any'),
      formatUsd(caller.dailyBudgetNano),
      formatUsd(caller.spentTodayNano),
    ])
    print(table([['Caller', 'Standing', 'Agents', 'A second', 'A day', 'Today'], ...rows], 3))
  })
}
