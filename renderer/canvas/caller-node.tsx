import { Handle, type NodeProps, Position } from '@xyflow/react'
import { PhoneIncoming } from 'lucide-react'
import { useShallow } from 'zustand/react/shallow'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { isPaused } from '../../agents/domain/task-state.ts'
import { showRun, useRun } from '../run/run-store.ts'
import { useCalls } from '../serving/calls-store.ts'
import { clearSelection, showRightTab } from '../shell/selection.ts'
import { StateLabel } from '../ui/state.tsx'
import styles from './caller-node.module.css'

/** `id` is the caller's principal. */
export function CallerNode({ id }: NodeProps) {
  const shown = useRun(
    useShallow(({ run }) => (run?.caller === id ? { runId: run.runId, state: run.state } : undefined)),
  )
  const { latest, open } = useCalls(useShallow(({ latest, open }) => ({ latest, open })))
  const own = open.filter(({ caller }) => caller === id)
  const needy = own.find(({ needs }) => needs)
  const working = own.filter(({ state }) => state === 'working')
  const call = needy ?? working[0] ?? latest.find(({ caller }) => caller === id) ?? shown
  if (!call) return null
  const paused = isPaused(call.state) ? 'Waiting' : undefined
  const label = needy ? 'Needs you' : working.length > 1 ? `${working.length} calls` : paused
  const name = callerNameOf(id)
  return (
    <button
      type="button"
      className={`${styles.caller} nopan`}
      title={`${name} is an outside caller. Show its call`}
      data-needs-user={needy !== undefined}
      onClick={() => {
        clearSelection()
        showRun(call.runId)
        showRightTab('run')
      }}
    >
      <PhoneIncoming size={15} aria-hidden />
      <span className={styles.name}>{name}</span>
      <StateLabel state={needy ? 'input-required' : call.state}>{label}</StateLabel>
      <Handle type="source" position={Position.Right} className={styles.handle} isConnectable={false} />
    </button>
  )
}
