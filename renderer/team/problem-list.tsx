import type { Problem } from '../../agents/domain/team-file.ts'
import styles from './problem-list.module.css'

export function ProblemList({ problems }: { problems: Problem[] }) {
  if (problems.length === 0) return null
  return (
    <ul className={styles.list} aria-label="Problems">
      {problems.map(({ at, line, message, fix, severity }) => (
        <li key={`${at} ${line} ${message}`} className={styles.problem} data-severity={severity}>
          {line !== undefined && <span className={styles.line}>Line {line} </span>}
          {message}
          <div className={styles.fix}>{fix}</div>
        </li>
      ))}
    </ul>
  )
}
