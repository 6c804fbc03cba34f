import { Dialog } from '@base-ui/react/dialog'
import { Inbox, X } from 'lucide-react'
import { useEffect, useState } from 'react'
import { api } from '../api.ts'
import { useLive } from '../run/use-live.ts'
import { formatCount } from '../run/wording.ts'
import { Boundary } from '../shell/boundary.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import dialogStyles from '../ui/dialog.module.css'
import styles from './inbox.module.css'
import { InboxContents } from './inbox-contents.tsx'

const loadCounts = () => api.inbox.counts()

export function InboxButton() {
  const { data: counts = { owner: 0, callers: 0 } } = useLive('inbox', loadCounts)
  const [open, setOpen] = useState(false)
  // The desktop sends this when its notification is clicked.
  useEffect(() => {
    const show = () => setOpen(true)
    addEventListener('switchboard:inbox', show)
    return () => removeEventListener('switchboard:inbox', show)
  }, [])
  const waiting = counts.owner > 0
  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger render={<Button icon={Inbox} className={waiting ? styles.waiting : undefined} />}>
        {waiting ? `Inbox ${formatCount(counts.owner)}` : 'Inbox'}
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Backdrop className={dialogStyles.backdrop} />
        <Dialog.Popup className={styles.popup}>
          <div className={styles.head}>
            <Dialog.Title className={dialogStyles.title}>Inbox</Dialog.Title>
            <Dialog.Description>{waiting && `${formatCount(counts.owner)} waiting, oldest first`}</Dialog.Description>
            <Dialog.Close render={<IconButton icon={X} label="Close" />} />
          </div>
          <Boundary>
            <InboxContents counts={counts} onLeave={() => setOpen(false)} />
          </Boundary>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
