import { FileCode, FileSearch, KeyRound, Terminal } from 'lucide-react'
import { useState } from 'react'
import { useAction } from '../run/use-action.ts'
import { agree, createTeam, openTeam, showDialog, useSession } from '../team/team-session.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/field.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './shell.module.css'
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
    case null:
      return null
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

const CONSENT_ICONS = { module: FileCode, read: FileSearch, key: KeyRound, command: Terminal }

function ConsentDialog() {
  // The list as it was when the dialog opened: the user must not agree to an item that slipped in under the pointer.
  const [file] = useState(() => useTeam.getState().file)
  if (!file) return null
  const footer = (
    <>
      <Button onClick={close}>Not now</Button>
      <Button variant="primary" onClick={() => agree(file).then(close, showError)}>
        Agree
      </Button>
    </>
  )
  return (
    <Dialog
      title={`Allow “${file.doc?.name}” to do this?`}
      description="Agree only if you trust where this file came from. You are asked again if the list grows."
      widthPx={540}
      onClose={close}
      footer={footer}
    >
      <ul className={styles.consent}>
        {file.consent.map(({ kind, text }) => {
          const Icon = CONSENT_ICONS[kind]
          return (
            <li key={text}>
              <Icon size={15} aria-hidden />
              {text}
            </li>
          )
        })}
      </ul>
      <code>{file.path}</code>
    </Dialog>
  )
}
