import { useMemo, useState } from 'react'
import { PRUNED_TRANSCRIPT } from '../../agents/domain/upkeep.ts'
import { Paged } from '../files/json-view.tsx'
import { CopyButton } from '../run/copy-button.tsx'
import { Switch } from '../ui/field.tsx'
import { LongText } from '../wire/long-text.tsx'
import styles from './dialogs.module.css'
import { parsed, replyOf, type Turn, turnsOf } from './turns.ts'

/** The prompt and the reply of one call. Both are others' text, and are shown only as text. */
export function Transcript({ request, reply }: { request?: string; reply?: string }) {
  const [raw, setRaw] = useState(false)
  const [asked, answered] = useMemo((): [Turn[], Turn | undefined] => {
    const turns = request === undefined ? [] : raw ? [{ role: 'Request', text: request }] : turnsOf(parsed(request))
    return [turns, reply === undefined ? undefined : raw ? { role: 'Reply', text: reply } : replyOf(parsed(reply))]
  }, [request, reply, raw])
  if (request === undefined && reply === undefined) return null
  if (request === PRUNED_TRANSCRIPT) return <p>The prompt and the reply of this call were pruned.</p>
  return (
    <section className={styles.transcript} aria-label="Prompt and reply">
      <header>
        <h3>Prompt and reply</h3>
        {request !== undefined && <CopyButton label="Copy the request" text={request} />}
        <Switch label="Raw" checked={raw} onChange={setRaw} />
      </header>
      <div key={String(raw)} data-raw={raw || undefined}>
        <Paged
          items={asked}
          show={(turns) => turns.map((turn, index) => <Fold key={index} {...turn} last={index === asked.length - 1} />)}
        />
        {answered && <Fold {...answered} last />}
      </div>
    </section>
  )
}

/** A closed turn is not laid out, so a long conversation opens at once. */
function Fold({ role, text, last }: Turn & { last: boolean }) {
  const [open, setOpen] = useState(last)
  return (
    <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <strong>{role}</strong> {!open && text.slice(0, 160)}
      </summary>
      {open && <LongText text={text || '(Nothing)'} />}
    </details>
  )
}
