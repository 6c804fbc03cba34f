import { Cable, Download, Funnel, LoaderCircle } from 'lucide-react'
import { useMemo, useState } from 'react'
import { outsideLogOf } from '../../agents/domain/serving.ts'
import { MAX_SEARCH_CHARS } from '../../agents/domain/wire.ts'
import { api } from '../api.ts'
import { useQuery } from '../ledger/use-query.ts'
import { useRun } from '../run/run-store.ts'
import { useAction } from '../run/use-action.ts'
import { countOf, formatWhen } from '../run/wording.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { Input } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import { showError } from '../ui/toast.tsx'
import { EnvelopeList } from './envelope-list.tsx'
import { exportEnvelopes } from './export-envelopes.ts'
import { FilterBar } from './filter-bar.tsx'
import { useEnvelopes } from './use-envelopes.ts'
import { changeFilter, changeSpan, clearWireFilter, useWireFilter, type WireSpan } from './wire-filter.ts'
import styles from './wire-panel.module.css'

const SPANS = [
  { value: 'run', label: 'This run' },
  { value: 'team', label: 'All runs' },
  { value: 'outside', label: 'Outside, no task' },
] as const

const prunedAtOf = (input: { runId: string }) => api.upkeep.prunedAt(input)

export function WirePanel() {
  const { span, filter } = useWireFilter()
  const teamId = useRun((state) => state.teamId ?? '')
  const runId = useRun(({ run }) =>
    span === 'run' ? (run?.runId ?? '') : span === 'outside' ? outsideLogOf(teamId) : undefined,
  )
  const source = useMemo(
    () => ({ scope: runId === undefined ? { teamId } : { runId }, filter, fromEnd: span !== 'run' }),
    [teamId, runId, filter, span],
  )
  const { rows, searching, more, error, loadMore, source: listed } = useEnvelopes(source)
  const [barAskedFor, setBarAskedFor] = useState(false)
  const exporting = useAction()
  const { text, ...choices } = filter
  const narrowed = Object.values(choices).some(Boolean)
  const count = rows.reduce((sum, { fold }) => sum + (fold?.count ?? 1), 0)
  const fileName = `${teamId}-${span === 'run' ? runId : span === 'team' ? 'all-runs' : 'outside'}`

  return (
    <div className={styles.panel}>
      <div className={styles.tools}>
        <span className={styles.count} role="status">
          {searching
            ? 'Searching…'
            : more
              ? `${more === 'later' ? 'First' : 'Last'} ${countOf(count, 'envelope')}`
              : countOf(count, 'envelope')}
        </span>
        <SearchBox text={text ?? ''} />
        <Select variant="ghost" label="Runs listed" value={span} options={SPANS} onChange={changeSpan} />
        <IconButton
          size="small"
          icon={Funnel}
          label="Filters"
          aria-pressed={barAskedFor || narrowed}
          onClick={() => {
            setBarAskedFor(!barAskedFor && !narrowed)
            if (narrowed) clearWireFilter()
          }}
        />
        <IconButton
          size="small"
          icon={exporting.busy ? LoaderCircle : Download}
          label={exporting.busy ? 'Exporting…' : 'Export as JSON Lines'}
          disabled={count === 0 || exporting.busy}
          onClick={() => exporting.act(() => exportEnvelopes(source, fileName).catch(showError))}
        />
      </div>
      {(barAskedFor || narrowed) && <FilterBar filter={filter} rows={rows} />}
      {error && (
        <p className={styles.error} role="alert">
          The envelopes could not be read: {error}
        </p>
      )}
      <div className={styles.split} aria-busy={searching}>
        {rows.length > 0 && (
          <EnvelopeList key={JSON.stringify(listed)} {...listed} rows={rows} more={more} loadMore={loadMore} />
        )}
        {rows.length === 0 && !searching && !error && (
          <Nothing runId={runId} span={span} filtered={runId !== '' && (narrowed || Boolean(text))} />
        )}
      </div>
    </div>
  )
}

function SearchBox({ text }: { text: string }) {
  return (
    <Input
      type="search"
      className={styles.search}
      aria-label="Search the envelopes"
      placeholder="Search"
      maxLength={MAX_SEARCH_CHARS}
      value={text}
      onChange={({ target }) => changeFilter({ text: target.value || undefined })}
    />
  )
}

function Nothing({ runId = '', span, filtered }: { runId?: string; span: WireSpan; filtered: boolean }) {
  const prunedAt = useQuery(prunedAtOf, { runId }).data
  if (prunedAt) {
    return (
      <EmptyState icon={Cable} title="This run’s envelopes were pruned">
        That was at {formatWhen(prunedAt)}. Its tree, answer and costs are kept.
      </EmptyState>
    )
  }
  if (filtered) {
    const actions = (
      <>
        <Button onClick={clearWireFilter}>Show all envelopes</Button>
        {span === 'run' && <Button onClick={() => changeSpan('team')}>Look in all runs</Button>}
      </>
    )
    return <EmptyState title="No envelope matches" action={actions} />
  }
  return (
    <EmptyState icon={Cable} title="Nothing on the wire yet">
      {span === 'outside'
        ? 'While the team is served, callers’ requests that concern no task appear here: lists, and those that were refused.'
        : 'Send a prompt. Every A2A request, reply and stream event between the agents appears here.'}
    </EmptyState>
  )
}
