import { useState } from 'react'
import { CompareDialog } from '../compare/compare-dialog.tsx'
import { PageDialog } from '../pages/page-dialog.tsx'
import { useAction } from '../run/use-action.ts'
import { createTeam, openTeam, showDialog, useSession } from '../team/team-session.ts'
import { ToolDialogs } from '../tools/tool-dialogs.tsx'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/field.tsx'
import { DataDialog } from '../upkeep/data-dialog.tsx'
import { HistoryDialog } from '../upkeep/history-dialog.tsx'
import { ConsentDialog } from './consent-dialog.tsx'
import { TeamSettings } from './team-settings.tsx'

const close = () => showDialog(null)

export function TeamDialogs() {
  switch (useSession((state) => state.dialog)) {
    case 'new':
      return (
        <AskDialog
          key="new"
          title="New team"
          label="Name"
          hint="It is saved as a YAML file in your data folder."
          verb="Create"
          onAnswer={createTeam}
        />
      )
    case 'open':
      return (
        <AskDialog
          key="open"
          title="Open a team file"
          label="Path"
          hint="A YAML file on the computer that runs Switchboard."
          verb="Open"
          // File managers put quotes around a copied path.
          onAnswer={(path) => openTeam(path.replace(/^(["'])(.*)\1$/, '$2'))}
        />
      )
    case 'settings':
      return <TeamSettings onClose={close} />
    case 'consent':
      return <ConsentDialog />
    case 'history':
      return <HistoryDialog onClose={close} />
    case 'data':
      return <DataDialog onClose={close} />
    case null:
      return (
        <>
          <ToolDialogs />
          <CompareDialog />
          <PageDialog />
        </>
      )
  }
}

interface AskProps {
  title: string
  label: string
  hint: string
  verb: string
  onAnswer: (text: string) => Promise<void>
}

function AskDialog({ title, label, hint, verb, onAnswer }: AskProps) {
  const [text, setText] = useState('')
  const { act, busy, failure } = useAction()
  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={busy || !text.trim()}>
        {verb}
      </Button>
    </>
  )
  return (
    <Dialog title={title} onClose={close} onSubmit={() => act(() => onAnswer(text.trim()))} footer={footer}>
      <Field label={label} hint={hint} error={failure?.message}>
        <Input value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
    </Dialog>
  )
}
