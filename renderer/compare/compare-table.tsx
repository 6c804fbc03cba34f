import { Check } from 'lucide-react'
import type { ReactNode } from 'react'
import { CHANNELS, type Channel } from '../../agents/domain/channel.ts'
import { formatClaims } from '../../agents/domain/cost.ts'
import type { Figures, LedgerPage } from '../../agents/domain/ledger-views.ts'
import { countSteps, workingMs } from '../../agents/domain/run-figures.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import { api } from '../api.ts'
import { CLAIM_NOTE, Cost, Usd } from '../ledger/amount.tsx'
import { useQuery } from '../ledger/use-query.ts'
import { Answer } from '../run/answer.tsx'
import { Notice } from '../run/notice.tsx'
import { Outcome, RunNotes } from '../run/outcome.tsx'
import { formatCount } from '../run/wording.ts'
import { type EdgeRef, showBottomTab } from '../shell/selection.ts'
import { CHANNEL_NAMES, channelMeaning, channelOn, setChannel } from '../team/channels.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { formatDuration } from '../ui/duration.ts'
import { StateLabel } from '../ui/state.tsx'
import styles from './compare.module.css'
import { closeComparison, useComparison } from './compare-store.ts'
import { reopenRun } from './reopen-run.ts'

const MAX_OWNERS = 1000

async function billsOf(runIds: string[]): Promise<Record<string, LedgerPage>> {
  const bill = async (run: string) => [run, await api.ledger.page({ filter: { run }, by: 'owner', limit: MAX_OWNERS })]
  return Object.fromEntries(await Promise.all(runIds.map(bill)))
}

/** A call that was cut short is no step, though it may have been billed. */
function callsIn(run: RunView, ...kinds: string[]): string {
  const cutShort = run.state === 'canceled' || run.state === 'failed'
  return `${formatCount(countSteps(run, ...kinds))}${cutShort ? ' finished' : ''}`
}

function openRun(runId: string): void {
  closeComparison()
  reopenRun(runId)
  showBottomTab('ledger')
}

/** `from` and `to` are names. */
export function CompareTable({ edges, from, to }: { edges: EdgeRef[]; from: string; to: string }) {
  const { runs, series } = useComparison()
  const runIds = Object.values(runs).map(({ runId }) => runId)
  const { data: bills = {}, error } = useQuery(billsOf, runIds, runIds[0] ?? '')
  const lines = Object.values(bills).flatMap((bill) => bill.lines)
  const owners = [...new Set(lines.map(({ key }) => key))].filter(Boolean).sort()
  const started = runIds.length > 0

  const row = (label: string, cell: (run: RunView, channel: Channel) => ReactNode, className?: string) => (
    <tr key={label} className={className}>
      <th scope="row">{label}</th>
      {CHANNELS.map((channel) => (
        <td key={channel}>{runs[channel] && cell(runs[channel], channel)}</td>
      ))}
    </tr>
  )
  const billRow = (label: string, cell: (bill: LedgerPage) => ReactNode, className?: string) =>
    row(label, ({ runId }) => bills[runId] && cell(bills[runId]), className)

  return (
    <>
      {error && <Notice tone="danger">The costs could not be read. {error}</Notice>}
      <table className={styles.table} aria-label="Comparison">
        <thead>
          <tr>
            <td>Channel</td>
            {CHANNELS.map((channel) => (
              <th key={channel} scope="col">
                <div className={styles.channel}>
                  {CHANNEL_NAMES[channel]}
                  {(started || series) && (
                    <StateLabel state={runs[channel]?.state ?? 'idle'}>
                      {runs[channel] ? undefined : series ? 'To come' : 'Not run'}
                    </StateLabel>
                  )}
                </div>
                <p className={styles.quiet}>{channelMeaning(channel, from, to)}</p>
              </th>
            ))}
          </tr>
        </thead>
        {started && (
          <tbody>
            {row('Model calls', (run) => callsIn(run, 'model'))}
            {row('Tool calls', (run) => callsIn(run, 'tool', 'skill'))}
            {row('Tasks', (run) => formatCount(Object.keys(run.tasks).length))}
            {row('Working time', (run) => formatDuration(workingMs(run)))}
            {owners.map((owner) =>
              billRow(`Cost to ${owner}`, ({ lines }) => <OwnerCost of={lines.find(({ key }) => key === owner)} />),
            )}
            {billRow(
              'Cost in all',
              ({ total }) => (
                <>
                  <Cost of={total.spend} />
                  {total.claims && (
                    <p className={styles.quiet} title={CLAIM_NOTE}>
                      Remote agents: {formatClaims(total.claims)}
                    </p>
                  )}
                </>
              ),
              styles.total,
            )}
            {row('Answer', (run) => (
              // biome-ignore lint/a11y/noNoninteractiveTabindex: a long answer must be scrollable from the keyboard
              <div className={styles.answer} tabIndex={0}>
                <Answer run={run} />
                <RunNotes run={run} />
                <Outcome run={run} />
              </div>
            ))}
            <tr>
              <td />
              {CHANNELS.map((channel) => (
                <td key={channel}>
                  {runs[channel] && <Actions edges={edges} channel={channel} runId={runs[channel].runId} />}
                </td>
              ))}
            </tr>
          </tbody>
        )}
      </table>
    </>
  )
}

function OwnerCost({ of }: { of?: Figures }) {
  if (!of) return <Usd nano={0} />
  const fees = Object.entries({ paid: of.feesPaidNano, earned: of.feesEarnedNano }).filter(([, nano]) => nano !== 0)
  return (
    <>
      <Cost of={of.spend} />
      {fees.map(([way, nano]) => (
        <p key={way} className={styles.quiet}>
          Fees {way} <Usd nano={nano} />
        </p>
      ))}
    </>
  )
}

function Actions({ edges, channel, runId }: { edges: EdgeRef[]; channel: Channel; runId: string }) {
  const inUse = useTeam(({ doc }) => edges.every((edge) => channelOn(doc, edge) === channel))
  const running = useComparison(({ series }) => series !== undefined)
  return (
    <div className={styles.actions}>
      <Button size="small" disabled={running} onClick={() => openRun(runId)}>
        Open run
      </Button>
      <Button size="small" icon={inUse ? Check : undefined} disabled={inUse} onClick={() => setChannel(edges, channel)}>
        {inUse ? 'In use' : 'Use this channel'}
      </Button>
    </div>
  )
}
