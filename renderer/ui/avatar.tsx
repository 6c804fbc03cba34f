import { ArrowUpRight } from 'lucide-react'
import { useAgentColor } from './agent-color.ts'
import styles from './avatar.module.css'

/** An agent's initial in its colour, or an arrow for one that is elsewhere. */
export function Avatar({ id, name, remote }: { id: string; name: string; remote?: boolean }) {
  const color = useAgentColor(id)
  const [initial = ''] = name.trim()
  return (
    <span className={styles.avatar} style={{ color: remote ? 'var(--muted)' : color }} aria-hidden>
      {remote ? <ArrowUpRight size={16} /> : initial.toUpperCase()}
    </span>
  )
}
