import { CopyButton } from '../run/copy-button.tsx'
import styles from './serving.module.css'

/** An address, a token or a command, to read and to copy. */
export function CopyLine({ label, text }: { label: string; text: string }) {
  return (
    <figure className={styles.copyLine} aria-label={label}>
      <figcaption>{label}</figcaption>
      <div>
        <code>{text}</code>
        <CopyButton label={`Copy: ${label}`} text={text} />
      </div>
    </figure>
  )
}
