import { Toast } from '@base-ui/react/toast'
import { CircleAlert, Info, X } from 'lucide-react'
import { messageOf } from '../../agents/domain/refusal.ts'
import { IconButton } from './button.tsx'
import styles from './toast.module.css'

const manager = Toast.createToastManager()

/** Made for `promise.catch(showError)`. The same message twice is one toast. */
export function showError(error: unknown): void {
  const description = messageOf(error)
  manager.add({ id: description, description, type: 'error', timeout: 12_000 })
}

/** One that is `lasting` stays until it is dismissed. */
export function showNotice(description: string, { lasting = false } = {}): void {
  manager.add({ id: description, description, type: 'notice', timeout: lasting ? 0 : undefined })
}

function ToastList() {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root key={toast.id} toast={toast} className={styles.toast} swipeDirection={[]}>
      {toast.type === 'error' ? <CircleAlert size={16} aria-hidden /> : <Info size={16} aria-hidden />}
      <Toast.Description className={styles.text} />
      <Toast.Close render={<IconButton icon={X} label="Dismiss" size="small" />} />
    </Toast.Root>
  ))
}

export function Toasts() {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport className={styles.viewport}>
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  )
}
