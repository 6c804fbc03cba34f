import { openModelDialog } from '../settings/settings-store.ts'
import { showDialog } from '../team/team-session.ts'
import { Button } from '../ui/button.tsx'
import { Notice } from './notice.tsx'
import type { Failure } from './use-action.ts'

const REMEDIES: Record<string, { label: string; apply: () => void }> = {
  'no-model': { label: 'Set up a model', apply: () => openModelDialog() },
  'needs-consent': { label: 'Review', apply: () => showDialog('consent') },
}

/** Why the workbench refused, with a button for the remedy where there is one. */
export function RefusalNotice({ refusal, onRemedy }: { refusal: Failure; onRemedy?: () => void }) {
  const remedy = REMEDIES[refusal.code ?? '']
  const action = remedy && (
    <Button
      size="small"
      variant="primary"
      onClick={() => {
        onRemedy?.()
        remedy.apply()
      }}
    >
      {remedy.label}
    </Button>
  )
  return (
    <Notice tone={remedy ? 'warn' : 'danger'} action={action}>
      {refusal.message}
    </Notice>
  )
}
