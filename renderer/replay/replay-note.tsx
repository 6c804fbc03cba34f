import { useRun } from '../run/run-store.ts'
import { clip, formatWhen } from '../run/wording.ts'
import { useShownDoc } from '../team/team-store.ts'
import styles from './replay.module.css'
import { useImported } from './replay-store.ts'

/** Takes the composer's place. */
export function ReplayNote() {
  const imported = useImported()
  const team = useShownDoc((doc) => clip(doc?.name ?? '', 60))
  const when = useRun(({ run }) => formatWhen(run?.startedAt ?? 0))
  return (
    <p className={styles.note}>
      {imported
        ? `This run of “${team}” (${when}) came from another Switchboard. It can only be looked at, and its costs are in none of your totals.`
        : `A replay of the run of ${when}, with the team as it was. It costs nothing. Leave it to send a prompt, answer or edit.`}
    </p>
  )
}
