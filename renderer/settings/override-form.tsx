import { type KeyboardEvent, useState } from 'react'
import type { Price } from '../../agents/domain/model-spec.ts'
import type { Override } from '../../agents/domain/prices.ts'
import { api } from '../api.ts'
import { useAction } from '../run/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/field.tsx'
import { type DraftErrors, draftOf, readRates } from './model-draft.ts'
import { RateFields } from './price-fields.tsx'
import styles from './settings.module.css'

export function OverrideForm({ initial, onDone }: { initial?: Override; onDone: () => void }) {
  const [draft, setDraft] = useState(() =>
    draftOf({ provider: 'openai-compatible', id: initial?.model ?? '', price: initial?.price }),
  )
  const [errors, setErrors] = useState<DraftErrors>({})
  const { act, failure } = useAction()
  const change = (fields: Partial<typeof draft>) => setDraft({ ...draft, ...fields })

  const save = () =>
    act(async () => {
      const found: DraftErrors = {}
      const price = readRates(draft, found) as Price
      setErrors(found)
      if (Object.keys(found).length > 0) return
      await api.prices.set({ model: draft.id, price })
      onDone()
    })

  /** Enter would otherwise submit the dialog around this form, and lose what was typed. */
  function saveOnEnter(event: KeyboardEvent) {
    if (event.key !== 'Enter' || !(event.target instanceof HTMLInputElement)) return
    event.preventDefault()
    save()
  }

  return (
    <fieldset className={styles.override} aria-label="Override" onKeyDown={saveOnEnter}>
      <Field label="Model" hint="As provider/id, such as openai/gpt-5." error={failure?.message}>
        <Input
          autoFocus
          readOnly={initial !== undefined}
          value={draft.id}
          onChange={(event) => change({ id: event.target.value })}
        />
      </Field>
      <RateFields draft={draft} change={change} errors={errors} anthropic={draft.id.startsWith('anthropic/')} />
      <div className={styles.inline}>
        <Button variant="primary" onClick={save}>
          Keep this price
        </Button>
        <Button variant="ghost" onClick={onDone}>
          Cancel
        </Button>
      </div>
    </fieldset>
  )
}
