import { Play } from 'lucide-react'
import { INTERRUPTED } from '../../agents/domain/inbox.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import { api } from '../api.ts'
import { RetryButton, useCanRetry } from '../fork/fork-buttons.tsx'
import { useReplaying } from '../replay/replay-store.ts'
import { Button } from '../ui/button.tsx'
import { showError } from '../ui/toast.tsx'
import { LongWords } from './long-words.tsx'
import { Notice } from './notice.tsx'
import { useAction } from './use-action.ts'

/** Why a run did not complete, and the way on where there is one. */
export function Outcome({ run }: { run: RunView }) {
  const root = run.tasks[run.rootTaskId]
  const reason = root?.statusText
  const replaying = useReplaying()
  const retry = useCanRetry(root) && <RetryButton task={root}>Retry the run</RetryButton>
  switch (run.state) {
    case 'failed':
    case 'rejected':
      return (
        <Notice tone="danger" action={retry}>
          <strong>{run.state === 'failed' ? 'Failed.' : 'Rejected.'}</strong> <LongWords text={reason ?? ''} />
        </Notice>
      )
    case 'canceled':
      return (
        <Notice tone="info" action={retry}>
          {reason ?? 'Stopped.'}
        </Notice>
      )
    case 'interrupted':
      return replaying ? <Notice tone="warn">{INTERRUPTED.question}</Notice> : <Interrupted runId={run.runId} />
    default:
      return null
  }
}

export function RunNotes({ run: { notes } }: { run: RunView }) {
  return notes.length > 0 && <Notice tone="info">{[...new Set(notes.map(({ text }) => text))].join('\n')}</Notice>
}

export function Interrupted({ runId }: { runId: string }) {
  const { act, busy } = useAction()
  const resume = () => act(() => api.runs.resume({ runId }).catch(showError))
  const action = (
    <Button size="small" variant="primary" icon={Play} disabled={busy} onClick={resume}>
      Resume
    </Button>
  )
  return (
    <Notice tone="warn" action={action}>
      {INTERRUPTED.question}
    </Notice>
  )
}
