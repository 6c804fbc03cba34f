import { create } from 'zustand'
import type { Grouping, LedgerFilter } from '../../agents/domain/ledger-views.ts'
import { useRun } from '../run/run-store.ts'
import { dayOf } from './days.ts'

export type Period = 'run' | 'today' | 'month' | 'all' | 'dates'
export type View = Grouping | 'receipts'

/** One step of drilling down. `from` is the view that it was taken in, to which its removal returns. */
export interface Crumb {
  by: Grouping
  label: string
  filter: LedgerFilter
  from: View
}

interface LedgerState {
  period: Period
  dates: Pick<LedgerFilter, 'from' | 'to'>
  allTeams: boolean
  view: View
  crumbs: Crumb[]
  tinted: boolean
}

export const useLedger = create<LedgerState>(() => ({
  period: 'run',
  dates: {},
  allTeams: false,
  view: 'agent',
  crumbs: [],
  tinted: false,
}))

const NEXT_VIEW: Record<Grouping, View> = {
  team: 'agent',
  day: 'run',
  caller: 'run',
  run: 'agent',
  model: 'agent',
  owner: 'agent',
  asker: 'agent',
  agent: 'receipts',
}

/** Narrows the ledger to one line, and shows what that is made of. */
export function drill(by: Grouping, label: string, filter: LedgerFilter): void {
  const { crumbs, view } = useLedger.getState()
  const kept = crumbs.filter((crumb) => crumb.by !== by)
  const next = kept.some((crumb) => crumb.by === NEXT_VIEW[by]) ? 'receipts' : NEXT_VIEW[by]
  const from = crumbs.find((crumb) => crumb.by === by)?.from ?? view
  useLedger.setState({ crumbs: [...kept, { by, label, filter, from }], view: next })
}

export function removeCrumb(crumb: Crumb): void {
  useLedger.setState(({ crumbs, view }) => ({
    crumbs: crumbs.filter((other) => other !== crumb),
    view: crumb === crumbs.at(-1) ? crumb.from : view,
  }))
}

/** Crumbs that name a day or a run go, as they would override the period. */
export function choosePeriod(period: Period): void {
  useLedger.setState(({ crumbs, dates }) => ({
    period,
    crumbs: crumbs.filter(({ by }) => by !== 'day' && by !== 'run'),
    dates: dates.from || dates.to ? dates : thisMonth(),
  }))
}

export function chooseTeams(allTeams: boolean): void {
  useLedger.setState(({ crumbs }) => ({ allTeams, crumbs: crumbs.filter(({ by }) => by !== 'team') }))
}

function thisMonth() {
  const to = dayOf(new Date())
  return { from: `${to.slice(0, 8)}01`, to }
}

/** What the ledger covers now. With no run on show, "this run" gives way to all time. */
export function useScope(): { period: Period; filter: LedgerFilter } {
  const { period: chosen, dates, allTeams, crumbs } = useLedger()
  const team = useRun(({ teamId }) => teamId ?? '')
  const run = useRun((state) => state.run?.runId)
  const period = chosen === 'run' && !run ? 'all' : chosen
  const month = thisMonth()
  const spans = { run: { run }, today: { from: month.to, to: month.to }, month, all: {}, dates }
  const teams = allTeams && period !== 'run' ? {} : { team }
  return { period, filter: Object.assign({}, teams, spans[period], ...crumbs.map(({ filter }) => filter)) }
}

useRun.subscribe((now, before) => {
  const { crumbs, view, period } = useLedger.getState()
  if (now.teamId !== before.teamId) useLedger.setState({ crumbs: [], view: crumbs[0]?.from ?? view })
  else if (period === 'run' && now.run?.runId !== before.run?.runId) choosePeriod(period)
})
