import { ChevronLeft, ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from './button.tsx'
import styles from './pager.module.css'

/** Shows nothing where there is only one page. */
export function Pager(props: { onPrevious?: () => void; onNext?: () => void; children: ReactNode }) {
  const { onPrevious, onNext, children } = props
  if (!onPrevious && !onNext) return null
  return (
    <div className={styles.pager}>
      <IconButton size="small" icon={ChevronLeft} label="Previous page" disabled={!onPrevious} onClick={onPrevious} />
      <IconButton size="small" icon={ChevronRight} label="Next page" disabled={!onNext} onClick={onNext} />
      <span>{children}</span>
    </div>
  )
}
