import { Download, Flame, LoaderCircle, X } from 'lucide-react'
import { GROUPINGS, type LedgerFilter } from '../../agents/domain/ledger-views.ts'
import { api } from '../api.ts'
import { saveFile } from '../files/save-file.ts'
import { useRun } from '../run/run-store.ts'
import { useAction } from '../run/use-action.ts'
import { IconButton } from '../ui/button.tsx'
import { Input } from '../ui/field.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { Select } from '../ui/select.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './ledger-panel.module.css'
import { choosePeriod, chooseTeams, type Period, removeCrumb, useLedger, type View } from './ledger-store.ts'
import { HEADINGS } from './names.ts'

const PERIODS = [
  { value: 'run', label: 'This run' },
  { value: 'today', label: 'Today' },
  { value: 'month', label: 'This month' },
  { value: 'all', label: 'All time' },
  { value: 'dates', label: 'Chosen dates' },
] as const

const VIEWS: { value: View; label: string }[] = [
  ...GROUPINGS.map((value) => ({ value, label: `By ${value}` })),
  { value: 'receipts', label: 'Receipts' },
]

const TEAMS = [
  { value: 'this', label: 'This team' },
  { value: 'all', label: 'All teams' },
] as const

export function Toolbar({ period, filter }: { period: Period; filter: LedgerFilter }) {
  const { view, allTeams, tinted } = useLedger()
  const noRun = useRun(({ run }) => run === null)
  const periods = PERIODS.map((option) => ({ ...option, disabled: option.value === 'run' && noRun }))
  return (
    <div className={styles.tools}>
      {period !== 'run' && (
        <Select
          variant="ghost"
          label="Teams counted"
          value={allTeams ? 'all' : 'this'}
          options={TEAMS}
          onChange={(teams) => chooseTeams(teams === 'all')}
        />
      )}
      <Select variant="ghost" label="Runs counted" value={period} options={periods} onChange={choosePeriod} />
      <Select
        variant="ghost"
        label="Rows"
        value={view}
        options={VIEWS}
        onChange={(view) => useLedger.setState({ view })}
      />
      <IconButton
        size="small"
        icon={Flame}
        label="Tint the canvas by cost"
        aria-pressed={tinted}
        onClick={() => useLedger.setState({ tinted: !tinted })}
      />
      <ExportMenu filter={filter} view={view} />
    </div>
  )
}

function ExportMenu({ filter, view }: { filter: LedgerFilter; view: View }) {
  const { act, busy } = useAction()
  const by = view === 'receipts' ? 'agent' : view
  async function save(of: 'lines' | 'entries', format: 'csv' | 'json') {
    // Blobs are held outside the page's heap, and on disk once they are large.
    const pieces: Blob[] = []
    for await (const piece of await api.ledger.export({ filter, by, of, format })) pieces.push(new Blob([piece]))
    saveFile(`${filter.team ?? 'all-teams'}-${of === 'lines' ? `by-${by}` : of}.${format}`, new Blob(pieces))
  }
  return (
    <Menu trigger={<IconButton size="small" icon={busy ? LoaderCircle : Download} label="Export the ledger" />}>
      {(['lines', 'entries'] as const).flatMap((of) =>
        (['csv', 'json'] as const).map((format) => (
          <MenuItem key={of + format} disabled={busy} onClick={() => act(() => save(of, format).catch(showError))}>
            {of === 'lines' ? `Lines by ${by}` : 'Every entry'} as {format.toUpperCase()}
          </MenuItem>
        )),
      )}
    </Menu>
  )
}

/** The chosen dates, and the lines that have been drilled into. */
export function Crumbs({ period }: { period: Period }) {
  const { crumbs, dates } = useLedger()
  if (crumbs.length === 0 && period !== 'dates') return null
  const dateField = (end: 'from' | 'to', label: string) => (
    <Input
      type="date"
      aria-label={label}
      max="9999-12-31"
      defaultValue={dates[end]}
      onChange={({ target }) => useLedger.setState({ dates: { ...dates, [end]: target.value || undefined } })}
    />
  )
  return (
    <div className={styles.crumbs}>
      {period === 'dates' && (
        <>
          {dateField('from', 'First day')} to {dateField('to', 'Last day')}
          {dates.from && dates.to && dates.from > dates.to && (
            <span role="alert">The first day is after the last.</span>
          )}
        </>
      )}
      {crumbs.map((crumb) => (
        <button
          key={crumb.by}
          type="button"
          className={styles.crumb}
          aria-label={`Remove ${HEADINGS[crumb.by]} ${crumb.label}`}
          onClick={() => removeCrumb(crumb)}
        >
          {HEADINGS[crumb.by]} <strong>{crumb.label}</strong>
          <X size={12} aria-hidden />
        </button>
      ))}
    </div>
  )
}
