import { type ChangeEvent, useId, useRef, useState } from 'react'
import type { TeamDoc } from '../../agents/domain/team.ts'
import { Field, Input, Textarea } from '../ui/field.tsx'
import { shapeFault } from './fields.ts'
import { editTeam, useTeam } from './team-store.ts'

interface DocFieldProps {
  label: string
  hint?: string
  placeholder?: string
  multiline?: boolean
  disabled?: boolean
  value: string | number | undefined
  change: (doc: TeamDoc, text: string) => TeamDoc
}

/** One value of the team, saved as it is typed. While the text is invalid, the team keeps the value it had before. */
export function DocField({ label, hint, multiline, value, change, ...rest }: DocFieldProps) {
  const burst = useId()
  const saved =
    typeof value === 'number'
      ? value.toLocaleString('en-US', { useGrouping: false, maximumFractionDigits: 20 })
      : (value ?? '')
  // `doc` is the team as this text left it. Once anything else has changed the team, the field shows the team again.
  const [draft, setDraft] = useState<{ text: string; error?: string; doc: TeamDoc | null }>()
  const isCurrent = useTeam((state) => draft !== undefined && state.doc === draft.doc)
  const beforeTyping = useRef<TeamDoc>(undefined)

  function type({ target: { value: text } }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) {
    let error: string | undefined
    editTeam((doc) => {
      if (!isCurrent || !beforeTyping.current) beforeTyping.current = doc
      const changed = change(doc, text)
      error = shapeFault(changed)?.message
      // On the way to "5000000", "500000" was valid, but nobody meant it.
      return error ? beforeTyping.current : changed
    }, burst)
    setDraft({ text, error, doc: useTeam.getState().doc })
  }

  const Control = multiline ? Textarea : Input
  const shown = isCurrent ? draft : undefined
  return (
    <Field label={label} hint={hint} error={shown?.error && `${shown.error} Not saved.`}>
      <Control
        value={shown?.text ?? saved}
        onChange={type}
        onBlur={() => shown?.error || setDraft(undefined)}
        {...rest}
      />
    </Field>
  )
}
