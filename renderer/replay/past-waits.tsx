import type { waitingTasks } from '../../agents/domain/run-view.ts'
import { AgentName } from '../run/agent-names.ts'
import { Notice } from '../run/notice.tsx'
import { clip, formatCount } from '../run/wording.ts'
import { waitWords } from './mark-words.ts'

const SHOWN = 10

/** What waited at this moment, with nothing to answer it by. */
export function PastWaits({ waiting }: { waiting: ReturnType<typeof waitingTasks> }) {
  return (
    <>
      {waiting.slice(0, SHOWN).map(({ id, agent, wait }) => (
        <Notice key={id} tone="warn">
          <strong>
            <AgentName id={agent} /> {waitWords(wait)}.
          </strong>
          {`\n${clip(wait.kind === 'approval' ? wait.output : wait.question, 2000)}`}
        </Notice>
      ))}
      {waiting.length > SHOWN && <Notice tone="warn">{formatCount(waiting.length - SHOWN)} more wait.</Notice>}
    </>
  )
}
