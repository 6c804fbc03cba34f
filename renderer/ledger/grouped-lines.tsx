import { Wallet } from 'lucide-react'
import { useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { Grouping, LedgerFilter } from '../../agents/domain/ledger-views.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { useRun } from '../run/run-store.ts'
import { formatCount } from '../run/wording.ts'
import { SpentToday, useCallers } from '../serving/caller-list.tsx'
import { useTeam } from '../team/team-store.ts'
import { EmptyState } from '../ui/empty-state.tsx'
import { Pager } from '../ui/pager.tsx'
import { WalletCell } from '../wallets/wallet-cell.tsx'
import { type Column, columnsOf } from './columns.tsx'
import { idleLine, type Line, loadPage } from './ledger-lines.ts'
import { useLedger } from './ledger-store.ts'
import { LedgerTable, type Sort } from './ledger-table.tsx'
import { HEADINGS, useAgentNames, useNames } from './names.ts'
import { useQuery } from './use-query.ts'
import { useWallets } from './wallet-store.ts'

const PAGE_LINES = 100

const WALLET: Column = {
  name: 'Wallet',
  hint: 'What is left now, whatever the period on show',
  words: true,
  value: ({ leftNano = 0 }) => leftNano,
  cell: (line) =>
    line.leftNano !== undefined && (!line.remote || line.feesPaidNano > 0) && <WalletCell agent={line.key} />,
}

/** The lines of a grouping. Give it a `key` that changes with the filter, so that it starts on its first page. */
export function GroupedLines({ filter, by }: { filter: LedgerFilter; by: Grouping }) {
  const [sort, setSort] = useState<Sort>()
  const [offset, setOffset] = useState(0)
  const asked = sort?.column.sort ? { by: sort.column.sort, descending: sort.descending } : undefined
  const query = { filter, by, sort: asked, offset, limit: PAGE_LINES }
  const { data: page, error } = useQuery(loadPage, query, [filter, by])
  const nameOf = useNames(filter)
  const agentIds = Object.keys(useAgentNames())
  const remoteIds = useTeam(
    useShallow(({ doc }) => Object.entries(doc?.agents ?? {}).flatMap(([id, { url }]) => (url ? id : []))),
  )
  const wallets = useWallets((state) => state.wallets)
  const callers = useCallers().data
  const ownAgents = useRun(({ teamId }) => by === 'agent' && teamId === filter.team)
  const narrowed = useLedger(({ crumbs }) => crumbs.length > 0)
  if (error) return <EmptyState title="The ledger could not be read">{error}</EmptyState>
  if (!page) return null

  const whole = page.count <= PAGE_LINES
  const termsOf = (key: string) => callers?.find(({ name, revokedAt }) => name === callerNameOf(key) && !revokedAt)
  const found = new Map(page.lines.map((line) => [line.key, line]))
  const keys = new Set([...(ownAgents && whole && !narrowed ? agentIds : []), ...found.keys()])
  const lines = [...keys].map((key): Line => {
    const line = found.get(key) ?? idleLine(key)
    const wallet = ownAgents ? wallets[key] : undefined
    const terms = by === 'caller' ? termsOf(key) : undefined
    const remote = (ownAgents && remoteIds.includes(key)) || (by === 'agent' && line.claims !== undefined)
    return {
      ...line,
      name: line.label || nameOf(by, key),
      remote,
      payer: remote ? 'outside' : (page.payers.get(key)?.join(', ') ?? wallet?.owner),
      leftNano: terms ? terms.dailyBudgetNano - terms.spentTodayNano : wallet?.leftNano,
    }
  })
  if (lines.length === 0) {
    return ownAgents && agentIds.length === 0 ? (
      <EmptyState icon={Wallet} title="No wallets yet">
        Each agent that you add gets one. Its calls, tokens and cost appear here as it works.
      </EmptyState>
    ) : (
      <EmptyState title="Nothing was spent here">Choose a longer period, or send a prompt.</EmptyState>
    )
  }
  if (sort && (whole || !asked)) lines.sort(comparing(sort))

  const total = { ...page.total, key: '', name: 'Total' }
  const budget: Column = {
    ...WALLET,
    name: 'Daily budget',
    cell: ({ key }) => {
      const terms = termsOf(key)
      return terms ? <SpentToday caller={terms} /> : callerNameOf(key) && callers && 'revoked'
    },
  }
  const columns: Column[] = [
    {
      name: HEADINGS[by],
      words: true,
      sort: by === 'run' ? undefined : 'key',
      value: (line) => (by === 'day' ? line.key : line.name),
      cell: ({ name }) => name,
    },
    ...columnsOf(by, lines, total),
    ...(ownAgents ? [WALLET] : by === 'caller' && lines.some(({ key }) => callerNameOf(key)) ? [budget] : []),
  ]
  function sortBy(next: Sort) {
    setSort(next)
    setOffset(0)
  }
  const end = offset + page.lines.length
  return (
    <>
      <LedgerTable by={by} columns={columns} lines={lines} total={total} sort={sort} onSort={sortBy} />
      <Pager
        onPrevious={offset > 0 ? () => setOffset(offset - PAGE_LINES) : undefined}
        onNext={end < page.count ? () => setOffset(offset + PAGE_LINES) : undefined}
      >
        Lines {formatCount(offset + 1)} to {formatCount(end)} of {formatCount(page.count)}. The total covers them all.
      </Pager>
    </>
  )
}

function comparing({ column, descending }: Sort) {
  return (first: Line, second: Line) => {
    const [a, b] = [column.value(first), column.value(second)]
    const order = typeof a === 'number' && typeof b === 'number' ? a - b : String(a).localeCompare(String(b))
    return descending ? -order : order
  }
}
