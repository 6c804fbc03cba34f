import { useSession } from '../team/team-session.ts'
import { Button } from '../ui/button.tsx'
import { Toggle } from '../ui/field.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './serving.module.css'
import { ServingDialog } from './serving-dialog.tsx'
import { showServing, stopServing, useServedHere, useServing } from './serving-store.ts'

export function ServingSwitch() {
  const { status, dialogOpen } = useServing()
  const here = useServedHere()
  const otherName = useSession(({ teams }) => teams.find(({ path }) => path === status?.now?.path)?.name)
  if (!status) return null
  const { now, fixed } = status
  const other = here ? '' : ` another team${otherName ? `, ${otherName},` : ''}`
  const words = now ? `Serving${other} on ${new URL(now.url).host}` : 'Not serving'
  return (
    <div className={styles.switch} data-other={(now && !here) || undefined}>
      <Toggle
        label="Serve to outside callers"
        checked={now !== null}
        onChange={(on) => (on || fixed ? showServing(true) : stopServing().catch(showError))}
      />
      <Button variant="ghost" title={`${words}. Show the address and the callers`} onClick={() => showServing(true)}>
        <span className={styles.clipped}>{words}</span>
      </Button>
      {dialogOpen && <ServingDialog status={status} />}
    </div>
  )
}
