import { agentColor } from './agent-color.ts'
import styles from './avatar.module.css'

/** An agent's initial in its colour. */
export function Avatar({ id, name }: { id: string; name: string }) {
  const [initial = ''] = name.trim()
  return (
    <span className={styles.avatar} style={{ color: agentColor(id) }} aria-hidden>
      {initial.toUpperCase()}
    </span>
  )
}
