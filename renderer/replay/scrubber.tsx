import { type CSSProperties, type KeyboardEvent, memo } from 'react'
import { agentColor } from '../ui/agent-color.ts'
import type { Recording } from './recording.ts'
import styles from './replay.module.css'
import { pause, seek, step, togglePlay, useReplay } from './replay-store.ts'

/** Marks that would overlap are drawn once. */
const MARK_SLOTS = 80
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
}

function onKeyDown(event: KeyboardEvent): void {
  const marks = KEY_STEPS[event.key]
  if (marks) step(marks)
  else if (event.key === ' ') togglePlay()
  else return
  event.preventDefault()
}

/** `moment` is what a screen reader says of its place. */
export function Scrubber({ recording, moment }: { recording: Recording; moment: string }) {
  const playMs = useReplay((state) => state.playMs)
  const share = playMs / (recording.lengthMs || 1)
  return (
    <div className={styles.scrubber} style={{ '--share': share } as CSSProperties}>
      <Marks recording={recording} />
      <input
        type="range"
        aria-label="Moment of the run"
        aria-valuetext={moment}
        // biome-ignore lint/a11y/noAutofocus: the control that began the replay is gone, and the keys must work at once
        autoFocus
        max={recording.lengthMs}
        step="any"
        value={playMs}
        onKeyDown={onKeyDown}
        onPointerDown={pause}
        onChange={({ target }) => {
          pause()
          // The field rounds its maximum, and the end must be within reach.
          seek(recording.lengthMs - target.valueAsNumber < 0.001 ? recording.lengthMs : target.valueAsNumber)
        }}
      />
    </div>
  )
}

const Marks = memo(function Marks({ recording: { marks, lengthMs, whole } }: { recording: Recording }) {
  const slots = Map.groupBy(marks, ({ playMs }) => Math.round((playMs / (lengthMs || 1)) * MARK_SLOTS))
  return (
    <div className={styles.marks} aria-hidden>
      {[...slots].map(([slot, group]) => {
        const failure = group.find(({ event: { fact } }) => fact.type === 'task-state' && fact.state === 'failed')
        const mark = failure ?? group[0]
        if (!mark) return null
        const background = failure ? 'var(--danger)' : agentColor(whole.tasks[mark.event.taskId]?.agent ?? '')
        const left = `${(mark.playMs / (lengthMs || 1)) * 100}%`
        return <span key={slot} data-failed={failure && ''} style={{ left, background }} />
      })}
    </div>
  )
})
