import { useState } from 'react'
import { api } from '../api.ts'
import { useAgentName } from '../run/agent-names.ts'
import { useAction } from '../run/use-action.ts'
import { showRightTab } from '../shell/selection.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Textarea } from '../ui/field.tsx'
import styles from './envelope-pane.module.css'
import { showOnWire } from './wire-filter.ts'

export function ResendDialog({ agent, request, onClose }: { agent: string; request: string; onClose: () => void }) {
  const [text, setText] = useState(request)
  const name = useAgentName(agent)
  const path = useTeam(({ file }) => file?.path ?? '')
  const { act, busy, failure, clear } = useAction()

  async function send() {
    const { runId } = await api.wire.resend({ path, agent, request: text })
    onClose()
    showOnWire(runId)
    showRightTab('run')
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={busy}>
        Send as a new run
      </Button>
    </>
  )
  return (
    <Dialog
      title="Edit and send again"
      description={`The request’s message goes from you to ${name} as a new run, and is paid for like any other.`}
      widthPx={680}
      footer={footer}
      onSubmit={() => act(send)}
      onClose={onClose}
    >
      <Field
        label="Request"
        hint="Only the message is sent. It gets a new message id, task and conversation."
        error={failure?.message}
      >
        <Textarea
          className={styles.editor}
          spellCheck={false}
          value={text}
          onChange={({ target }) => {
            setText(target.value)
            clear()
          }}
        />
      </Field>
    </Dialog>
  )
}
