import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleStop,
  CircleX,
  Clock,
  KeyRound,
  type LucideIcon,
  MessageCircleQuestion,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { RunState } from '../../agents/domain/task-state.ts'
import styles from './state.module.css'

export type ShownState = RunState | 'idle'

export const STATE_LOOKS: Record<ShownState, { label: string; color: string; icon: LucideIcon }> = {
  idle: { label: 'Idle', color: 'var(--muted)', icon: CircleDashed },
  submitted: { label: 'Submitted', color: 'var(--muted)', icon: Clock },
  working: { label: 'Working', color: 'var(--accent)', icon: CircleDot },
  'input-required': { label: 'Needs input', color: 'var(--warn)', icon: MessageCircleQuestion },
  'auth-required': { label: 'Needs a credential', color: 'var(--warn)', icon: KeyRound },
  completed: { label: 'Completed', color: 'var(--ok)', icon: CircleCheck },
  failed: { label: 'Failed', color: 'var(--danger)', icon: CircleX },
  rejected: { label: 'Rejected', color: 'var(--danger)', icon: Ban },
  canceled: { label: 'Canceled', color: 'var(--muted)', icon: CircleStop },
  interrupted: { label: 'Interrupted', color: 'var(--warn)', icon: CirclePause },
}

export function StateIcon({ state, size = 14 }: { state: ShownState; size?: number }) {
  const { icon: Icon, color, label } = STATE_LOOKS[state]
  return <Icon size={size} style={{ color }} role="img" aria-label={label} />
}

/** The state's icon and name in its colour. `children` replace the name. */
export function StateLabel({ state, children }: { state: ShownState; children?: ReactNode }) {
  const { icon: Icon, color, label } = STATE_LOOKS[state]
  return (
    <span className={styles.state} style={{ color }} data-state={state}>
      <Icon size={13} aria-hidden />
      <span className={styles.text}>{children ?? label}</span>
    </span>
  )
}
