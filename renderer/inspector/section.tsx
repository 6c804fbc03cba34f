import type { ReactNode } from 'react'
import type { AgentDoc, TeamDoc } from '../../agents/domain/team.ts'
import styles from './inspector.module.css'

/** What each part of the agent inspector is given. */
export interface AgentProps {
  doc: TeamDoc
  id: string
  agent: AgentDoc
}

export function Section({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section className={styles.section} aria-label={title}>
      <div className={styles.sectionHead}>
        <h3>{title}</h3>
        {action}
      </div>
      {children}
    </section>
  )
}

interface RowProps {
  title: string
  detail?: string
  onOpen: () => void
  /** The buttons at its right. */
  children?: ReactNode
}

/** One skill or edge in a list. */
export function Row({ title, detail, onOpen, children }: RowProps) {
  return (
    <div className={styles.row}>
      <button type="button" className={styles.open} onClick={onOpen}>
        <span>{title}</span> {detail && <span className={styles.detail}>{detail}</span>}
      </button>
      {children}
    </div>
  )
}
