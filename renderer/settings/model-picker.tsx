import { List } from 'lucide-react'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/field.tsx'
import styles from './settings.module.css'
import type { ModelForm } from './use-model-form.ts'

/** The model's id, typed or picked. The server is asked for its list only when the user says so. */
export function ModelPicker({
  form: { draft, change, errors, key, prepare, offered, setOffered },
}: {
  form: ModelForm
}) {
  const { act, busy, failure } = useAction()

  async function list() {
    setOffered(undefined)
    const model = prepare('server')
    if (model) setOffered([...new Set(await api.models.list({ model, key: key.secret }))].sort())
  }

  const typed = draft.id.trim().toLowerCase()
  const matching = offered?.filter((id) => id.toLowerCase().includes(typed))
  const shown = offered?.includes(draft.id) || !matching?.length ? offered : matching
  return (
    <div className={styles.group}>
      <Field label="Model" error={errors.id}>
        <div className={styles.inline}>
          <Input
            placeholder={offered?.length ? 'Pick one, or type to search' : 'The id that the server knows it by'}
            value={draft.id}
            onChange={(event) => change({ id: event.target.value })}
          />
          <Button icon={List} disabled={busy} onClick={() => act(list)}>
            {busy ? 'Asking…' : 'List models'}
          </Button>
        </div>
      </Field>
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      {shown?.length === 0 && <Notice tone="warn">The server lists no models. Load one there, or type its id.</Notice>}
      {shown && shown.length > 0 && (
        <ul className={styles.offered} aria-label="The server’s models">
          {shown.map((id) => (
            <li key={id}>
              <button type="button" aria-pressed={id === draft.id} onClick={() => change({ id })}>
                {id}
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
