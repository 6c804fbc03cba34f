import { outputText, type RunView } from '../../agents/domain/run-view.ts'
import { Cost } from '../ledger/amount.tsx'
import { Notice } from '../run/notice.tsx'
import { countOf } from '../run/wording.ts'
import { formatDuration } from '../ui/duration.ts'

export function TestResult({ run }: { run: RunView }) {
  const root = run.tasks[run.rootTaskId]
  if (root?.state !== 'completed') {
    return <Notice tone="danger">{root?.statusText ?? root?.wait?.question ?? 'The model gave no answer.'}</Notice>
  }
  const { spend } = run
  return (
    <Notice tone="ok">
      It works: “{outputText(root).trim().slice(0, 80)}” in{' '}
      {formatDuration((root.endedAt ?? root.openedAt) - root.openedAt)},{' '}
      {countOf(spend.inputTokens + spend.outputTokens, 'token')}, <Cost of={spend} />.
    </Notice>
  )
}
