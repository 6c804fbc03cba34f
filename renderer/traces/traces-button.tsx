import { Waypoints } from 'lucide-react'
import { useState } from 'react'
import { useSettings } from '../settings/settings-store.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { TracesDialog } from './traces-dialog.tsx'

/** While runs are being sent elsewhere, it says so. */
export function TracesButton() {
  const url = useSettings(({ settings }) => settings?.traces?.url)
  const [open, setOpen] = useState(false)
  const show = () => setOpen(true)
  return (
    <>
      {url ? (
        <Button variant="ghost" icon={Waypoints} title={`Runs are sent to ${url}`} onClick={show}>
          Traces on
        </Button>
      ) : (
        <IconButton icon={Waypoints} label="Export traces" onClick={show} />
      )}
      {open && <TracesDialog onClose={() => setOpen(false)} />}
    </>
  )
}
