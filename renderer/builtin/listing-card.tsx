import { Check, Download, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { formatProgress, formatSize, type ListingStatus } from '../../agents/domain/builtin.ts'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { Button, IconButton } from '../ui/button.tsx'
import styles from './builtin.module.css'

interface ListingCardProps {
  model: ListingStatus
  isChosen: boolean
  onChoose: () => void
  refresh: () => Promise<void>
}

export function ListingCard({ model, isChosen, onChoose, refresh }: ListingCardProps) {
  const { id, name, licence, state, haveBytes, totalBytes } = model
  const { act, busy, failure } = useAction()
  const [sizeBytes, setSizeBytes] = useState<number>()
  const [isRemoving, setRemoving] = useState(false)
  const order = (what: 'download' | 'cancel' | 'remove') =>
    act(async () => {
      await api.builtin[what]({ id })
      if (what === 'download') onChoose()
      setRemoving(false)
      await refresh()
    })
  const isMoving = state === 'downloading' || state === 'checking'
  const problem = failure?.message ?? model.failure

  function standing(): string {
    if (isMoving) return formatProgress(model)
    if (state === 'ready') return `Downloaded and verified, ${formatSize(haveBytes)}`
    return state === 'partial' ? `Paused at ${formatSize(haveBytes)}` : 'A one-time download from Hugging Face'
  }

  function nextStep() {
    if (isMoving) return <Button onClick={() => order('cancel')}>Pause</Button>
    if (state === 'ready' && !isChosen) return <Button onClick={onChoose}>Use this model</Button>
    if (state === 'ready') {
      return (
        <span className={styles.chosen}>
          <Check size={14} aria-hidden /> Chosen
        </span>
      )
    }
    // The hub hears nothing from this computer until the user asks.
    if (state === 'absent' && sizeBytes === undefined) {
      return (
        <Button icon={Download} onClick={() => act(async () => setSizeBytes(await api.builtin.sizeBytes({ id })))}>
          {busy ? 'Asking its size…' : 'Get this model…'}
        </Button>
      )
    }
    return (
      <Button variant="primary" icon={Download} onClick={() => order('download')}>
        {state === 'absent' && sizeBytes ? `Download ${formatSize(sizeBytes)}` : 'Resume'}
      </Button>
    )
  }

  return (
    <section className={styles.card} aria-label={name} data-chosen={isChosen || undefined}>
      <div className={styles.row}>
        <div className={styles.about}>
          <strong>{name}</strong>
          <span>
            {licence} · {standing()}
          </span>
        </div>
        {nextStep()}
        {!isMoving && state !== 'absent' && (
          <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(!isRemoving)} />
        )}
      </div>
      {isMoving && (
        <>
          <progress aria-label="Download" max={totalBytes} value={totalBytes ? haveBytes : undefined} />
          <p className={styles.hint}>The download goes on if you close this dialog.</p>
        </>
      )}
      {isRemoving && (
        <Notice
          tone="warn"
          action={
            <Button size="small" variant="danger" onClick={() => order('remove')}>
              Delete
            </Button>
          }
        >
          Delete its {formatSize(haveBytes)} from this computer?
        </Notice>
      )}
      {problem && <Notice tone="danger">{problem}</Notice>}
    </section>
  )
}
