import { GitFork, RotateCw } from 'lucide-react'
import type { TaskView } from '../../agents/domain/run-view.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { useAgentName } from '../run/agent-names.ts'
import { useRun } from '../run/run-store.ts'
import { useAction } from '../run/use-action.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { MenuItem } from '../ui/menu.tsx'
import { showError } from '../ui/toast.tsx'
import { openFork, retryTask, useCanFork } from './fork-store.ts'

function forkOnShow(taskId: string, stepSeq?: number): void {
  const { run } = useRun.getState()
  if (run) openFork({ runId: run.runId, taskId, stepSeq })
}

interface ForkButtonProps {
  taskId: string
  stepSeq?: number
  label: string
  className?: string
}

export function ForkButton({ taskId, stepSeq, ...rest }: ForkButtonProps) {
  return (
    useCanFork() && <IconButton size="small" icon={GitFork} onClick={() => forkOnShow(taskId, stepSeq)} {...rest} />
  )
}

/** For an agent's node. It opens at the agent's latest task in the run on show. */
export function ForkItem({ agentId }: { agentId: string }) {
  const taskId = useRun(({ run }) => run?.agents[agentId]?.latestTaskId)
  const canFork = useCanFork() && taskId !== undefined
  return (
    <MenuItem
      icon={GitFork}
      disabled={!canFork}
      title={taskId ? undefined : 'This agent has no task in the run on show'}
      onClick={() => taskId && forkOnShow(taskId)}
    >
      Fork the run here…
    </MenuItem>
  )
}

export function useCanRetry(task?: TaskView): task is TaskView {
  return useCanFork() && task !== undefined && hasEnded(task.state) && task.state !== 'completed'
}

export function RetryButton({ task, children }: { task: TaskView; children?: string }) {
  const name = useAgentName(task.agent)
  const { act, busy } = useAction()
  if (!useCanRetry(task)) return null
  return (
    <Button
      size="small"
      icon={RotateCw}
      aria-label={children ? undefined : `Retry ${name}`}
      title="A new run goes on from here, with today’s team settings. Finished work is reused free."
      disabled={busy}
      onClick={() => act(() => retryTask(task.id).catch(showError))}
    >
      {children ?? 'Retry'}
    </Button>
  )
}
