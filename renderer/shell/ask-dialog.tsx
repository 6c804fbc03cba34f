import { useState } from 'react'
import { useAction } from '../run/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/field.tsx'

interface AskProps {
  title: string
  label: string
  hint: string
  verb: string
  initial?: string
  onAnswer: (text: string) => Promise<void>
  onClose: () => void
}

/** Asks for one line of text. */
export function AskDialog({ title, label, hint, verb, initial = '', onAnswer, onClose }: AskProps) {
  const [text, setText] = useState(initial)
  const { act, busy, failure } = useAction()
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={busy || !text.trim()}>
        {verb}
      </Button>
    </>
  )
  return (
    <Dialog title={title} onClose={onClose} onSubmit={() => act(() => onAnswer(text.trim()))} footer={footer}>
      <Field label={label} hint={hint} error={failure?.message}>
        <Input
          value={text}
          onFocus={({ target }) => text === initial && target.select()}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
    </Dialog>
  )
}
