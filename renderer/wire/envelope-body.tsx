import { X } from 'lucide-react'
import { memo, useCallback, useState } from 'react'
import type { EnvelopeRow } from '../../agents/domain/events.ts'
import { api } from '../api.ts'
import { CopyButton } from '../run/copy-button.tsx'
import { useLive } from '../run/use-live.ts'
import { formatCount } from '../run/wording.ts'
import { Button, IconButton } from '../ui/button.tsx'
import styles from './wire-panel.module.css'

/** Laying out megabytes of text at once would freeze the window. */
const PAGE_CHARS = 30_000
const KEY = /^( *"(?:[^"\\\n]|\\.)*":)/m

export function EnvelopeBody({ row: { seq, kind, method }, onClose }: { row: EnvelopeRow; onClose: () => void }) {
  const load = useCallback(async () => JSON.stringify(JSON.parse(await api.wire.body({ seq })), null, 2), [seq])
  const { data: json = '', error } = useLive(String(seq), load, true)
  const [shownChars, setShownChars] = useState(PAGE_CHARS)
  return (
    <section className={styles.body} aria-label="Envelope JSON">
      <header>
        <span className={styles.clipped}>
          #{seq} · {kind} · {method}
        </span>
        <CopyButton label="Copy the JSON" text={json} />
        <IconButton size="small" icon={X} label="Close the envelope" onClick={onClose} />
      </header>
      <div className={styles.json}>
        {error ?? <Json text={json.slice(0, shownChars)} />}
        {json.length > shownChars && (
          <Button size="small" onClick={() => setShownChars(shownChars + PAGE_CHARS)}>
            Show more ({formatCount(json.length - shownChars)} characters left)
          </Button>
        )}
      </div>
    </section>
  )
}

const Json = memo(function Json({ text }: { text: string }) {
  return <pre>{text.split(KEY).map((piece, index) => (index % 2 ? <span key={index}>{piece}</span> : piece))}</pre>
})
