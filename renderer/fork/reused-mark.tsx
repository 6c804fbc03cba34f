import styles from './fork.module.css'

export function ReusedMark() {
  return (
    <span className={styles.reused} title="Taken over from the earlier run, at no cost">
      reused
    </span>
  )
}
