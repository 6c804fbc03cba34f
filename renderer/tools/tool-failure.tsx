import { Notice } from '../run/notice.tsx'
import type { Failure } from '../run/use-action.ts'
import { showDialog } from '../team/team-session.ts'
import { Button } from '../ui/button.tsx'
import { closeToolDialog } from './tool-commands.ts'

function review() {
  closeToolDialog()
  showDialog('consent')
}

export function ToolFailure({ failure }: { failure?: Failure }) {
  if (!failure) return null
  const action = failure.code === 'needs-consent' && (
    <Button size="small" onClick={review}>
      Review
    </Button>
  )
  return (
    <Notice tone="danger" action={action}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a server's long output must be scrollable from the keyboard */}
      <div tabIndex={0}>{failure.message}</div>
    </Notice>
  )
}
