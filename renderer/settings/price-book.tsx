import { Pencil, Plus, RefreshCw, Trash2 } from 'lucide-react'
import { useCallback, useState } from 'react'
import { formatChange, type Override, type PriceChange } from '../../agents/domain/prices.ts'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { useLive } from '../run/use-live.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { OverrideForm } from './override-form.tsx'
import styles from './settings.module.css'

/** The catalogue's date, its refresh, and the user's overrides. */
export function PriceBook() {
  const [edits, setEdits] = useState(0)
  const [editing, setEditing] = useState<Override | 'new'>()
  const [changes, setChanges] = useState<PriceChange[]>()
  const { act, busy, failure } = useAction()
  const load = useCallback(() => api.prices.book(), [edits])
  const { data: book, error } = useLive('prices', load, true)
  if (!book) return error ? <Notice tone="danger">{error}</Notice> : null

  const reload = () => setEdits((count) => count + 1)
  const change = (action: () => Promise<void>) => {
    setChanges(undefined)
    return act(() => action().then(reload))
  }
  const stopEditing = () => {
    setEditing(undefined)
    reload()
  }

  return (
    <>
      <div className={styles.model}>
        <div>
          <strong>Catalogue of {book.date}</strong>
          <p className={styles.hint}>It changes only when you refresh it. Old receipts keep their rates.</p>
        </div>
        <Button icon={RefreshCw} disabled={busy} onClick={() => change(() => api.prices.refresh().then(setChanges))}>
          Refresh
        </Button>
      </div>
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      {changes && (
        <Notice tone={changes.length > 0 ? 'warn' : 'ok'}>
          {changes.length === 0 && 'Refreshed. No price changed among the models that you use.'}
          {changes.map((changed) => (
            <p key={changed.model}>{formatChange(changed)}</p>
          ))}
        </Notice>
      )}
      {book.overrides.map(({ model, price }) => (
        <div key={model} className={styles.model}>
          <div>
            <strong>{model}</strong>
            <p className={styles.hint}>
              Your override · ${price.input} in, ${price.output} out
            </p>
          </div>
          <IconButton
            icon={Pencil}
            label={`Change the price of ${model}`}
            onClick={() => setEditing({ model, price })}
          />
          <IconButton
            icon={Trash2}
            label={`Drop the override for ${model}`}
            onClick={() => change(() => api.prices.unset({ model }))}
          />
        </div>
      ))}
      {editing ? (
        <OverrideForm
          key={JSON.stringify(editing)}
          initial={editing === 'new' ? undefined : editing}
          onDone={stopEditing}
        />
      ) : (
        <Button icon={Plus} onClick={() => setEditing('new')}>
          Override a price
        </Button>
      )}
    </>
  )
}
