import { create } from 'zustand'
import styles from './announcer.module.css'

const useAnnouncement = create(() => ({ words: '', count: 0 }))

/** Has a screen reader say this. Nothing shows. */
export function announce(words: string): void {
  useAnnouncement.setState(({ count }) => ({ words, count: count + 1 }))
}

export function Announcer() {
  const { words, count } = useAnnouncement()
  // A new element each time, so that the same words are said again.
  return (
    <div className={styles.unseen} aria-live="polite" data-announcer>
      <p key={count}>{words}</p>
    </div>
  )
}
