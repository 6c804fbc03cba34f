import { useCallback, useState } from 'react'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useLive } from '../run/use-live.ts'
import { Dialog } from '../ui/dialog.tsx'
import { ForkForm } from './fork-form.tsx'
import type { ForkPlace } from './fork-place.ts'
import { closeFork, useFork } from './fork-store.ts'

export function ForkDialog() {
  const place = useFork((state) => state.place)
  return place && <Loaded place={place} />
}

function Loaded({ place }: { place: ForkPlace }) {
  const { runId } = place
  const [taskId, setTaskId] = useState(place.taskId)
  // The whole run, since a replay's view lacks the steps that are yet to come.
  const load = useCallback(async () => {
    const [run, point] = await Promise.all([api.runs.get({ runId }), api.runs.forkPoint({ taskId })])
    return { run, point, task: run.tasks[taskId] }
  }, [runId, taskId])
  const { data, error } = useLive(runId, load, true)
  if (error) {
    return (
      <Dialog title="This task cannot be forked" onClose={closeFork}>
        <Notice tone="danger">{error}</Notice>
      </Dialog>
    )
  }
  if (!data?.task) return null
  const { run, point, task } = data
  const stepSeq = task.id === place.taskId ? place.stepSeq : undefined
  return <ForkForm key={task.id} run={run} point={point} task={task} stepSeq={stepSeq} onTask={setTaskId} />
}
