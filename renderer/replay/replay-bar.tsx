import { GitFork, Pause, Play, StepBack, StepForward, X } from 'lucide-react'
import { placeAt } from '../fork/fork-place.ts'
import { openFork } from '../fork/fork-store.ts'
import { useAgentName } from '../run/agent-names.ts'
import { formatCount } from '../run/wording.ts'
import { useSelection } from '../shell/selection.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { formatDuration } from '../ui/duration.ts'
import { Select } from '../ui/select.tsx'
import { markWords } from './mark-words.ts'
import type { Recording } from './recording.ts'
import styles from './replay.module.css'
import { leaveReplay, step, togglePlay, useImported, useReplay } from './replay-store.ts'
import { Scrubber } from './scrubber.tsx'

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16, 64].map((speed) => ({ value: String(speed), label: `${speed}×` }))

export function ReplayBar() {
  const recording = useReplay((state) => state.recording)
  const loading = useReplay(({ loadingRunId }) => loadingRunId !== null)
  if (!recording && !loading) return null
  return (
    <section
      className={styles.bar}
      aria-label="Replay"
      onKeyDown={({ key, currentTarget, target }) => {
        // React also passes on the keys of the list of speeds, which lies elsewhere in the page.
        if (key === 'Escape' && target instanceof Node && currentTarget.contains(target)) leaveReplay()
      }}
    >
      {recording && !loading ? (
        <Controls recording={recording} />
      ) : (
        <div className={styles.row}>
          <p className={styles.caption} role="status">
            Reading the run…
          </p>
          <Button size="small" onClick={leaveReplay}>
            Cancel
          </Button>
        </div>
      )}
    </section>
  )
}

function Controls({ recording }: { recording: Recording }) {
  const { marks, whole } = recording
  const playing = useReplay((state) => state.playing)
  const speed = useReplay((state) => state.speed)
  const imported = useImported()
  const reached = useReplay(({ playMs }) => recording.marksAt(playMs))
  const event = marks[reached - 1]?.event
  const name = useAgentName(whole.tasks[event?.taskId ?? '']?.agent ?? '')
  const words = event ? `${name} ${markWords(event, whole)}` : ''
  const count = `${formatCount(reached)} of ${formatCount(marks.length)}`

  function forkHere() {
    openFork(placeAt(recording, useReplay.getState().playMs, useSelection.getState().taskId))
  }

  return (
    <>
      <div className={styles.row}>
        <strong className={styles.badge}>Replay</strong>
        <p className={styles.caption} title={words}>
          <span>{count}</span> {words}
        </p>
        {!imported && (
          <Button size="small" icon={GitFork} onClick={forkHere}>
            Fork from here…
          </Button>
        )}
        <Button size="small" icon={X} onClick={leaveReplay}>
          Leave replay
        </Button>
      </div>
      <div className={styles.row}>
        <IconButton size="small" icon={StepBack} label="Step back" onClick={() => step(-1)} />
        <IconButton
          size="small"
          variant="primary"
          icon={playing ? Pause : Play}
          label={playing ? 'Pause' : 'Play'}
          onClick={togglePlay}
        />
        <IconButton size="small" icon={StepForward} label="Step forward" onClick={() => step(1)} />
        <Scrubber recording={recording} moment={`${count}: ${words}`} />
        <Clock recording={recording} />
        <Select
          variant="ghost"
          label="Speed"
          value={String(speed)}
          options={SPEEDS}
          onChange={(value) => useReplay.setState({ speed: Number(value) })}
        />
      </div>
    </>
  )
}

function Clock({ recording: { whole } }: { recording: Recording }) {
  const since = (at = whole.startedAt) => formatDuration(Math.max(0, at - whole.startedAt))
  const passed = useReplay(({ clock }) => since(clock))
  const total = since(whole.activeAt)
  return (
    <span
      className={styles.clock}
      style={{ minWidth: `${Math.max(6, total.length) + total.length}ch` }}
      title="The run’s own time. Long waits are skipped, and quick steps slowed."
    >
      {passed} / {total}
    </span>
  )
}
