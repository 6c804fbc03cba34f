import { ArrowUpRight } from 'lucide-react'
import type { InboxItem } from '../../agents/domain/inbox.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { api } from '../api.ts'
import { showRun, useRun } from '../run/run-store.ts'
import { Waits } from '../run/waits.tsx'
import { formatWhen } from '../run/wording.ts'
import { showRightTab } from '../shell/selection.ts'
import { openTeam } from '../team/team-session.ts'
import { Button } from '../ui/button.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './inbox.module.css'

/** What one run waits for, under a heading that says whose run it is. */
export function RunGroup({ items, onLeave }: { items: InboxItem[]; onLeave: () => void }) {
  const [first] = items
  if (!first) return null
  const { runId, teamName, prompt, since } = first
  const caller = callerNameOf(first.caller)
  return (
    <article className={styles.run} aria-label={`${teamName}: ${prompt}`}>
      <div className={styles.about}>
        <h3 title={prompt}>{prompt || 'A message without words'}</h3>
        <p title={first.teamPath}>
          {teamName}
          {caller !== undefined && ` · call from ${caller}`} · {formatWhen(since)}
        </p>
      </div>
      <div className={styles.actions}>
        <Button variant="ghost" size="small" onClick={() => api.runs.stop({ runId }).catch(showError)}>
          Stop run
        </Button>
        <Button size="small" icon={ArrowUpRight} onClick={() => jumpTo(first).then(onLeave, showError)}>
          Open run
        </Button>
      </div>
      <div className={styles.cards}>
        <Waits items={items} />
      </div>
    </article>
  )
}

async function jumpTo({ runId, teamId, teamName, teamPath }: InboxItem): Promise<void> {
  if (useRun.getState().teamId !== teamId) await openTeam(teamPath)
  if (useRun.getState().teamId !== teamId)
    throw new Error(`${teamPath} no longer holds the team ${teamName}. You can still answer its run here.`)
  showRun(runId)
  showRightTab('run')
}
