import { CircleAlert, X } from 'lucide-react'
import { useShallow } from 'zustand/react/shallow'
import { WIRE_STATES } from '../../agents/domain/a2a.ts'
import type { EnvelopeRow } from '../../agents/domain/events.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import type { TaskState } from '../../agents/domain/task-state.ts'
import { agentName, USER } from '../../agents/domain/team.ts'
import { CHUNK_METHOD, type WireFilter } from '../../agents/domain/wire.ts'
import { useRun } from '../run/run-store.ts'
import { useShownDoc } from '../team/team-store.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Select } from '../ui/select.tsx'
import { STATE_LOOKS } from '../ui/state.tsx'
import { changeFilter, clearWireFilter } from './wire-filter.ts'
import styles from './wire-panel.module.css'

const METHODS = [
  'SendStreamingMessage',
  'SendMessage',
  'SubscribeToTask',
  'CancelTask',
  'task',
  'statusUpdate',
  CHUNK_METHOD,
]
const MAX_CHOICES = 200

/** Each choice offers what the run on show and the listed rows have. */
export function FilterBar({ filter, rows }: { filter: WireFilter; rows: EnvelopeRow[] }) {
  const agents = useShownDoc((doc) => doc?.agents)
  const runEdges = useRun(useShallow(({ run }) => Object.keys(run?.edges ?? {})))
  const taskIds = useRun(useShallow(({ run }) => Object.keys(run?.tasks ?? {})))
  const requests = rows.filter(({ kind }) => kind === 'request')
  const nameOf = (id = '') => (id === USER ? 'You' : (callerNameOf(id) ?? agentName(id, agents?.[id])))
  const { edge, requestSeq, troubled } = filter

  function describeTask(id: string) {
    const task = useRun.getState().run?.tasks[id]
    return task ? `${nameOf(task.agent)}: ${task.request.slice(0, 60)}` : id
  }

  return (
    <div className={styles.filters} role="toolbar" aria-label="Filters">
      <Choice
        name="Agent"
        value={filter.agent}
        values={[...Object.keys(agents ?? {}), ...requests.map(({ from }) => from)]}
        describe={nameOf}
        onChange={(agent) => changeFilter({ agent })}
      />
      <Choice
        name="Edge"
        value={edge && `${edge.from}>${edge.to}`}
        values={[
          ...runEdges.map((key) => key.slice(key.indexOf(':') + 1)),
          ...requests.map(({ from, to }) => `${from}>${to}`),
        ]}
        describe={(key) => Object.values(edgeOf(key)).map(nameOf).join(' ⇄ ')}
        onChange={(key) => changeFilter({ edge: key === undefined ? undefined : edgeOf(key) })}
      />
      <Choice
        name="Task"
        value={filter.taskId}
        values={taskIds}
        describe={describeTask}
        onChange={(taskId) => changeFilter({ taskId })}
      />
      <Choice
        name="Method"
        value={filter.method}
        values={[...METHODS, ...rows.map(({ method }) => method)]}
        describe={String}
        onChange={(method) => changeFilter({ method })}
      />
      <Choice
        name="State"
        value={filter.state}
        values={Object.keys(WIRE_STATES) as TaskState[]}
        describe={(state) => STATE_LOOKS[state].label}
        onChange={(state) => changeFilter({ state })}
      />
      <Button
        variant="ghost"
        size="small"
        icon={CircleAlert}
        aria-pressed={Boolean(troubled)}
        onClick={() => changeFilter({ troubled: !troubled || undefined })}
      >
        Problems
      </Button>
      {requestSeq !== undefined && (
        <Button variant="ghost" size="small" aria-pressed onClick={() => changeFilter({ requestSeq: undefined })}>
          Request #{requestSeq}
        </Button>
      )}
      {Object.values(filter).some(Boolean) && (
        <IconButton size="small" icon={X} label="Clear the filter" onClick={clearWireFilter} />
      )}
    </div>
  )
}

function edgeOf(key: string): { from: string; to: string } {
  const at = key.lastIndexOf('>')
  return { from: key.slice(0, at), to: key.slice(at + 1) }
}

interface ChoiceProps<Value> {
  name: string
  value: Value | undefined
  values: Value[]
  describe: (value: Value) => string
  onChange: (value: Value | undefined) => void
}

function Choice<Value extends string>({ name, value, values, describe, onChange }: ChoiceProps<Value>) {
  const offered = new Set(
    [...new Set(values)]
      .slice(0, MAX_CHOICES)
      .concat(value ?? [])
      .filter(Boolean),
  )
  const options = [...offered].map((each) => ({ value: each, label: describe(each) }))
  return (
    <span className={styles.choice} data-set={value !== undefined || undefined}>
      <Select<Value | '*'>
        variant="ghost"
        label={`Filter by ${name.toLowerCase()}`}
        value={value ?? '*'}
        options={[{ value: '*', label: `Any ${name.toLowerCase()}` }, ...options]}
        onChange={(next) => onChange(next === '*' ? undefined : next)}
      />
    </span>
  )
}
