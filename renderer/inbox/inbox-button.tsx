import { Inbox } from 'lucide-react'
import { create } from 'zustand'
import { api } from '../api.ts'
import { useLive } from '../run/use-live.ts'
import { formatCount } from '../run/wording.ts'
import { Boundary } from '../shell/boundary.tsx'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import styles from './inbox.module.css'
import { InboxContents } from './inbox-contents.tsx'

const loadCounts = () => api.inbox.counts()

const useOpen = create<boolean>(() => false)
const close = () => useOpen.setState(false, true)

export const showInbox = () => useOpen.setState(true, true)

export function InboxButton() {
  const { data: counts = { owner: 0, callers: 0 } } = useLive('inbox', loadCounts)
  const open = useOpen()
  const waiting = counts.owner > 0
  return (
    <>
      <Button icon={Inbox} className={waiting ? styles.waiting : undefined} aria-haspopup="dialog" onClick={showInbox}>
        {waiting ? `Inbox ${formatCount(counts.owner)}` : 'Inbox'}
      </Button>
      <Dialog
        open={open}
        title="Inbox"
        description={waiting && `${formatCount(counts.owner)} waiting, oldest first`}
        placement="corner"
        widthPx={500}
        onClose={close}
      >
        <Boundary>
          <InboxContents counts={counts} onLeave={close} />
        </Boundary>
      </Dialog>
    </>
  )
}
