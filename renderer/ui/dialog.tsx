import { Dialog as Base } from '@base-ui/react/dialog'
import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from './button.tsx'
import styles from './dialog.module.css'

interface DialogProps {
  open?: boolean
  onClose: () => void
  title: string
  description?: ReactNode
  /** The buttons at its foot. */
  footer?: ReactNode
  /** Called by Enter in a field, and by a button of type `submit`. */
  onSubmit?: () => void
  widthPx?: number
  children?: ReactNode
}

export function Dialog({
  open = true,
  onClose,
  title,
  description,
  footer,
  onSubmit,
  widthPx = 460,
  children,
}: DialogProps) {
  return (
    // A stray click beside a form must not throw away what was typed into it.
    <Base.Root open={open} disablePointerDismissal={onSubmit !== undefined} onOpenChange={(next) => next || onClose()}>
      <Base.Portal>
        <Base.Backdrop className={styles.backdrop} />
        <Base.Popup className={styles.popup} style={{ width: widthPx }}>
          <form
            className={styles.form}
            noValidate
            onSubmit={(event) => {
              event.preventDefault()
              event.stopPropagation()
              onSubmit?.()
            }}
          >
            <div className={styles.head}>
              <Base.Title className={styles.title}>{title}</Base.Title>
              {description && <Base.Description className={styles.description}>{description}</Base.Description>}
            </div>
            <div className={styles.body}>{children}</div>
            {footer && <div className={styles.foot}>{footer}</div>}
          </form>
          <Base.Close render={<IconButton icon={X} label="Close" className={styles.close} />} />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  )
}
