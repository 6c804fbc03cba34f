import { Cpu } from 'lucide-react'
import { Button } from '../ui/button.tsx'
import { ModelDialog } from './model-dialog.tsx'
import { ModelList } from './model-list.tsx'
import { openModelList, useSettings } from './settings-store.ts'

export function SettingsDialogs() {
  const dialog = useSettings((state) => state.dialog)
  if (!dialog) return null
  return dialog.kind === 'list' ? <ModelList /> : <ModelDialog target={dialog.target} />
}

export function ModelsButton() {
  return (
    <Button icon={Cpu} onClick={openModelList}>
      Models
    </Button>
  )
}
