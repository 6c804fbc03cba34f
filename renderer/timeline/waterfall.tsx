import { useEffect, useMemo, useState } from 'react'
import { EMPTY_RUN } from '../../agents/domain/run-reducer.ts'
import type { RunView, TaskView } from '../../agents/domain/run-view.ts'
import { isPaused, type Wait } from '../../agents/domain/task-state.ts'
import { ReusedMark } from '../fork/reused-mark.tsx'
import { useReplay } from '../replay/replay-store.ts'
import { AgentName } from '../run/agent-names.ts'
import { useRun } from '../run/run-store.ts'
import { selectTask, useSelection } from '../shell/selection.ts'
import { agentColor } from '../ui/agent-color.ts'
import { formatDuration } from '../ui/duration.ts'
import { StateIcon } from '../ui/state.tsx'
import { RowList } from '../wire/row-list.tsx'
import { type TimeScale, timeScale } from './time-scale.ts'
import styles from './waterfall.module.css'

const INDENT_PX = 12
const WAITS: Record<Wait['kind'], string> = {
  question: 'Waited for an answer',
  approval: 'Waited for approval',
  funds: 'Waited for funds',
  credential: 'Waited for a credential',
}

interface Lane {
  key: string
  task: TaskView
  depth: number
}

const percent = (share: number) => `${share * 100}%`

function stretch({ place }: TimeScale, from: number, to: number) {
  return { left: percent(place(from)), width: percent(place(to) - place(from)) }
}

export function Waterfall() {
  const run = useRun((state) => state.run ?? EMPTY_RUN)
  const now = useNow(run.endedAt !== undefined ? undefined : run.state === 'working' ? 100 : 1000)
  const scale = timeScale(run, useReplay(({ clock }) => clock) ?? now)
  const lanes = useMemo(() => lanesUnder(run.tasks, run.rootTaskId, 0), [run.tasks, run.rootTaskId])
  const { taskId, agentIds } = useSelection()
  return (
    <RowList
      label="Waterfall"
      items={lanes}
      selected={lanes.findIndex(({ key }) => key === taskId)}
      follow={false}
      head={<Axis scale={scale} />}
      onSelect={({ task }) => selectTask(task.id, task.agent)}
    >
      {(lane) => (
        <LaneCells lane={lane} scale={scale} ofSelectedAgent={!taskId && agentIds.includes(lane.task.agent)} />
      )}
    </RowList>
  )
}

function lanesUnder(tasks: RunView['tasks'], id: string, depth: number): Lane[] {
  const task = tasks[id]
  return task
    ? [{ key: id, task, depth }, ...task.children.flatMap((child) => lanesUnder(tasks, child, depth + 1))]
    : []
}

function useNow(everyMs: number | undefined): number {
  const [, setTicks] = useState(0)
  useEffect(() => {
    if (everyMs === undefined) return
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), everyMs)
    return () => clearInterval(timer)
  }, [everyMs])
  return Date.now()
}

function Axis({ scale }: { scale: TimeScale }) {
  const { ticks, halts, workedMs, haltedMs, place } = scale
  const isClear = (at: number) => at < 0.93 && !halts.some(({ from, to }) => at > place(from) - 0.09 && at < place(to))
  return (
    <div className={styles.lane}>
      <span className={styles.label}>
        <span className={styles.request}>
          Worked {formatDuration(workedMs)}
          {haltedMs > 0 && `, paused ${formatDuration(haltedMs)}`}
        </span>
      </span>
      <span className={styles.track}>
        {ticks.map(
          (tick) =>
            isClear(tick.place) && (
              <span key={tick.ms} className={styles.tick} style={{ left: percent(tick.place) }}>
                {formatDuration(tick.ms)}
              </span>
            ),
        )}
        {halts.map(({ from, to, state }) => (
          <span
            key={from}
            className={styles.halt}
            style={stretch(scale, from, to)}
            title={`${isPaused(state) ? 'Waiting for a person' : 'Interrupted'}: ${formatDuration(to - from)}, not to scale`}
          >
            {formatDuration(to - from)}
          </span>
        ))}
      </span>
    </div>
  )
}

function LaneCells({
  lane: { task, depth },
  scale,
  ofSelectedAgent,
}: {
  lane: Lane
  scale: TimeScale
  ofSelectedAgent: boolean
}) {
  const end = task.endedAt ?? scale.end
  return (
    <div className={styles.lane} data-paired={ofSelectedAgent || undefined}>
      <span
        className={styles.label}
        style={{ marginLeft: Math.min(depth, 8) * INDENT_PX }}
        title={task.request.slice(0, 300)}
      >
        <StateIcon state={task.state} size={13} />
        <b>
          <AgentName id={task.agent} />
        </b>
        <span className={styles.request}>{task.request.slice(0, 100)}</span>
      </span>
      <span className={styles.track} style={{ color: agentColor(task.agent) }}>
        {scale.halts.map(({ from, to }) => (
          <span key={from} className={styles.halt} style={stretch(scale, from, to)} />
        ))}
        <span className={styles.bar} data-kind="task" style={stretch(scale, task.openedAt, end)} />
        {task.steps.map(({ kind, label, durationMs, endedAt, reused }, index) => (
          <span
            key={index}
            className={styles.bar}
            data-kind={reused ? 'reused' : kind}
            style={stretch(scale, endedAt - durationMs, endedAt)}
            title={`${kind === 'model' ? 'Model' : 'Skill'} ${label}: ${reused ? 'reused' : formatDuration(durationMs)}`}
          />
        ))}
        {task.pauses.map(
          ({ from, to = end, kind }, index) =>
            kind && (
              <span
                key={index}
                className={styles.bar}
                data-kind="wait"
                style={stretch(scale, from, to)}
                title={`${WAITS[kind]}: ${formatDuration(to - from)}`}
              />
            ),
        )}
      </span>
      <span className={styles.duration}>{task.reused ? <ReusedMark /> : formatDuration(end - task.openedAt)}</span>
    </div>
  )
}

export function WaterfallLegend() {
  const isFork = useRun(({ run }) => run?.forkOf !== undefined)
  return (
    <span className={styles.legend}>
      {Object.entries({
        model: 'Model',
        skill: 'Skill',
        wait: 'Waits for a person',
        ...(isFork && { reused: 'Reused' }),
      }).map(([kind, label]) => (
        <span key={kind}>
          <span className={styles.bar} data-kind={kind} /> {label}
        </span>
      ))}
    </span>
  )
}
