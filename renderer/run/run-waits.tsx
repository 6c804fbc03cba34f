import type { InboxItem } from '../../agents/domain/inbox.ts'
import type { RunView, waitingTasks } from '../../agents/domain/run-view.ts'
import { agentName } from '../../agents/domain/team.ts'
import { useTeam } from '../team/team-store.ts'
import { Waits } from './waits.tsx'

/** The Inbox's cards for the run on show, made from its live view so that they keep step with the tree. */
export function RunWaits({ run, waiting }: { run: RunView; waiting: ReturnType<typeof waitingTasks> }) {
  const { doc, file } = useTeam()
  const { runId, teamId, caller, prompt, capNano } = run
  const ofRun = { runId, teamId, caller, prompt, capNano, teamName: doc?.name ?? '', teamPath: file?.path ?? '' }
  const items = waiting.map(
    ({ id, agent, answers, pauses, wait }): InboxItem => ({
      ...ofRun,
      taskId: id,
      turn: answers.length,
      agent,
      agentName: agentName(agent, doc?.agents?.[agent]),
      remote: doc?.agents?.[agent]?.url !== undefined,
      since: pauses.at(-1)?.from ?? run.startedAt,
      wait,
    }),
  )
  return (
    <section aria-label="Waiting for you">
      <Waits items={items} />
    </section>
  )
}
