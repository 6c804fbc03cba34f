import { Dialog as Base } from '@base-ui/react/dialog'
import { X } from 'lucide-react'
import { type ReactNode, type SubmitEvent, useLayoutEffect } from 'react'
import { create } from 'zustand'
import { IconButton } from './button.tsx'
import styles from './dialog.module.css'

export const useOpenDialogs = create<number>(() => 0)

export const isDialogOpen = () => useOpenDialogs.getState() > 0

interface DialogProps {
  open?: boolean
  onClose: () => void
  title: string
  description?: ReactNode
  /** The buttons at its foot. */
  footer?: ReactNode
  /** Makes it a form: called by Enter in a field, and by a button of type `submit`. Without it, it can hold forms. */
  onSubmit?: () => void
  /** Whether a click beside it is ignored. A stray one must not throw away what was typed into a form. */
  holdsTyping?: boolean
  /** At the top, its head stays put as its body grows. In the corner, it hangs from the top bar. */
  placement?: 'middle' | 'top' | 'corner'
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
  holdsTyping = onSubmit !== undefined,
  placement = 'middle',
  widthPx = 460,
  children,
}: DialogProps) {
  useLayoutEffect(() => {
    if (!open) return
    useOpenDialogs.setState((count) => count + 1, true)
    return () => useOpenDialogs.setState((count) => count - 1, true)
  }, [open])

  const Frame = onSubmit ? 'form' : 'div'
  function submit(event: SubmitEvent): void {
    event.preventDefault()
    // React would pass it on to a form that this dialog was opened from.
    event.stopPropagation()
    onSubmit?.()
  }
  return (
    <Base.Root open={open} disablePointerDismissal={holdsTyping} onOpenChange={(next) => next || onClose()}>
      <Base.Portal>
        <Base.Backdrop className={styles.backdrop} />
        <Base.Popup className={styles.popup} data-placement={placement} style={{ width: widthPx }}>
          <Frame className={styles.frame} noValidate={onSubmit && true} onSubmit={submit}>
            <div className={styles.head}>
              <Base.Title className={styles.title}>{title}</Base.Title>
              {description && <Base.Description className={styles.description}>{description}</Base.Description>}
            </div>
            <div className={styles.body}>{children}</div>
            {footer && <div className={styles.foot}>{footer}</div>}
          </Frame>
          <Base.Close render={<IconButton icon={X} label="Close" className={styles.close} />} />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  )
}
