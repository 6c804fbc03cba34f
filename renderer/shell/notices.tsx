import { CircleAlert, type LucideIcon, ShieldAlert, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStorageFailure } from '../connection/storage-failure.ts'
import { ProblemList } from '../team/problem-list.tsx'
import { showDialog } from '../team/team-session.ts'
import { discardEdits, flushTeam, resolveConflict, useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './notices.module.css'

/** What stands between the team and a run, above the canvas. An agent's own problems are on its node. */
export function Notices() {
  return (
    <div className={styles.notices}>
      <StorageNotice />
      <ConflictNotice />
      <SaveNotice />
      <FileNotices />
    </div>
  )
}

interface NoticeProps {
  tone: 'danger' | 'warn'
  icon?: LucideIcon
  title: string
  actions?: ReactNode
  children: ReactNode
}

function Notice({
  tone,
  icon: Icon = tone === 'danger' ? CircleAlert : TriangleAlert,
  title,
  actions,
  children,
}: NoticeProps) {
  return (
    <div role="alert" className={styles.notice} data-tone={tone}>
      <Icon size={16} aria-hidden />
      <div className={styles.text}>
        <strong>{title}</strong>
        <div>{children}</div>
      </div>
      {actions}
    </div>
  )
}

function StorageNotice() {
  const failure = useStorageFailure()
  if (!failure) return null
  return (
    <Notice tone="danger" title="Switchboard has stopped working">
      {failure}
    </Notice>
  )
}

function ConflictNotice() {
  const conflict = useTeam((state) => state.conflict)
  if (!conflict) return null
  const actions = (
    <>
      <Button size="small" disabled={!conflict.doc} onClick={() => resolveConflict('mine')}>
        Keep my edits
      </Button>
      <Button size="small" onClick={() => resolveConflict('theirs')}>
        Use the file
      </Button>
    </>
  )
  return (
    <Notice tone="warn" title="The file changed before your edits were saved" actions={actions}>
      {conflict.doc ? (
        'Choose which version to keep. Undo then brings back the other.'
      ) : (
        <>
          Your edits wait here until the file is mended.
          <ProblemList problems={conflict.problems} />
        </>
      )}
    </Notice>
  )
}

function SaveNotice() {
  const saveError = useTeam((state) => state.saveError)
  if (!saveError) return null
  const actions = (
    <>
      <Button size="small" onClick={() => flushTeam().catch(showError)}>
        Retry
      </Button>
      <Button size="small" variant="ghost" onClick={discardEdits}>
        Discard my edits
      </Button>
    </>
  )
  return (
    <Notice tone="danger" title="Your edits are not saved" actions={actions}>
      {saveError}
    </Notice>
  )
}

function FileNotices() {
  const file = useTeam((state) => state.file)
  if (!file) return null
  if (!file.doc) {
    return (
      <Notice tone="danger" title="The team file cannot be read">
        Mend <code>{file.path}</code> in your editor. The window follows as soon as you save it.
        <ProblemList problems={file.problems} />
      </Notice>
    )
  }
  // An empty team's only problem is that it is empty, which the canvas says better.
  const hasAgents = Object.keys(file.doc.agents ?? {}).length > 0
  const problems = file.problems.filter(({ at }) => hasAgents && (at[0] !== 'agents' || at.length < 2))
  const stopsRuns = problems.some(({ severity }) => severity === 'error')
  const review = (
    <Button size="small" onClick={() => showDialog('consent')}>
      Review
    </Button>
  )
  return (
    <>
      {file.consent.length > 0 && (
        <Notice tone="warn" icon={ShieldAlert} title="This team needs your consent" actions={review}>
          It will not run until you have agreed to what it does on this computer.
        </Notice>
      )}
      {problems.length > 0 && (
        <Notice
          tone={stopsRuns ? 'danger' : 'warn'}
          title={stopsRuns ? 'This team cannot run yet' : 'Check the team file'}
        >
          <ProblemList problems={problems} />
        </Notice>
      )}
    </>
  )
}
