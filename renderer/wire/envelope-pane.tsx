import { ListFilter, PencilLine, SquareTerminal, X } from 'lucide-react'
import { useCallback, useMemo, useState } from 'react'
import type { Json } from '../../agents/domain/a2a.ts'
import { curlOf } from '../../agents/domain/curl.ts'
import type { EnvelopeRow } from '../../agents/domain/events.ts'
import { findMessage } from '../../agents/domain/resend.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import type { EnvelopeDetail } from '../../agents/domain/wire.ts'
import { api } from '../api.ts'
import { useReplaying } from '../replay/replay-store.ts'
import { CopyButton } from '../run/copy-button.tsx'
import { useLive } from '../run/use-live.ts'
import { countOf } from '../run/wording.ts'
import { closeEnvelope, showBottomTab } from '../shell/selection.ts'
import { IconButton } from '../ui/button.tsx'
import { showError, showNotice } from '../ui/toast.tsx'
import { EnvelopeFacts } from './envelope-facts.tsx'
import styles from './envelope-pane.module.css'
import { LongText } from './long-text.tsx'
import { pagesOf } from './pages-of.ts'
import { ResendDialog } from './resend-dialog.tsx'
import { changeFilter } from './wire-filter.ts'

/** A text box with more than this takes seconds for each key. */
const MAX_EDIT_CHARS = 2 ** 20

interface EnvelopePaneProps {
  seq: number
  /** Its row in the list beside, which is kept up to date, and may be a fold. */
  listed?: EnvelopeRow
  sought?: string
}

export function EnvelopePane({ seq, listed, sought }: EnvelopePaneProps) {
  return listed?.fold ? (
    <Fold row={listed} {...listed.fold} sought={sought} />
  ) : (
    <One seq={seq} listed={listed} sought={sought} />
  )
}

function One({ seq, listed, sought }: EnvelopePaneProps) {
  const load = useCallback(() => api.wire.detail({ seq }), [seq])
  const { data: detail, error } = useLive(String(seq), load, true)
  const [editing, setEditing] = useState(false)
  const body: Json = useMemo(() => JSON.parse(detail?.body ?? 'null'), [detail])
  const text = useMemo(
    () => (typeof body === 'string' ? body : body === null ? '' : JSON.stringify(body, null, 2)),
    [body],
  )
  const replaying = useReplaying()
  const row = listed ?? detail?.row
  const tooLong = text.length > MAX_EDIT_CHARS
  return (
    <section className={styles.pane} aria-label="Envelope JSON">
      <header>
        <h3>
          {row?.method} <span>{`${row?.kind ?? ''} #${seq}`}</span>
        </h3>
        {!replaying && row?.kind === 'request' && callerNameOf(row.to) === undefined && findMessage(body) && (
          <IconButton
            size="small"
            icon={PencilLine}
            label={tooLong ? 'Too long to edit here: copy it as curl' : 'Edit and send again'}
            disabled={tooLong}
            onClick={() => setEditing(true)}
          />
        )}
        {detail?.row.kind === 'request' &&
          detail.carriage?.binding !== 'GRPC' &&
          detail.carriage?.binding !== 'MCP' && (
            <IconButton
              size="small"
              icon={SquareTerminal}
              label="Copy as curl"
              onClick={() => copyCurl(detail).catch(showError)}
            />
          )}
        <CopyButton label={typeof body === 'string' ? 'Copy the text' : 'Copy the JSON'} text={text} />
        <Closing row={row} />
      </header>
      <div className={styles.content}>
        {error}
        {detail && <EnvelopeFacts detail={detail} outcome={row?.outcome} />}
        {detail && typeof body === 'string' && <p className={styles.note}>The body is not JSON:</p>}
        {detail && body === null && <p className={styles.note}>It has no body.</p>}
        <LongText text={text} json={typeof body !== 'string'} sought={sought} />
      </div>
      {editing && row && <ResendDialog agent={row.to} request={text} onClose={() => setEditing(false)} />}
    </section>
  )
}

function Fold({ row, count, lastSeq, sought }: { row: EnvelopeRow; count: number; lastSeq: number; sought?: string }) {
  const { seq, runId, requestSeq } = row
  // Kept between loads, so that a stream which is still growing is read once.
  const [read] = useState({ text: '', cursor: { seq: (sought && requestSeq) || seq - 1 }, turn: Promise.resolve('') })
  const load = useCallback(() => {
    const readOn = async () => {
      const query = { scope: { runId }, filter: { requestSeq }, cursor: read.cursor, upTo: lastSeq }
      read.text += (await Array.fromAsync(pagesOf(api.wire.streamedText, query))).join('')
      read.cursor = { seq: lastSeq }
      return read.text
    }
    read.turn = read.turn.then(readOn, readOn)
    return read.turn
  }, [read, runId, requestSeq, lastSeq])
  const { data: text = '', error } = useLive(String(seq), load, true)
  return (
    <section className={styles.pane} aria-label="Streamed text">
      <header>
        <h3>
          {sought ? 'The stream up to the last match' : countOf(count, 'chunk')} <span>joined</span>
        </h3>
        <CopyButton label="Copy the text" text={text} />
        <Closing row={row} />
      </header>
      <div className={styles.content}>{error ?? <LongText text={text} sought={sought} />}</div>
    </section>
  )
}

function Closing({ row }: { row?: EnvelopeRow }) {
  function narrow() {
    changeFilter({
      requestSeq: row?.requestSeq ?? row?.seq,
      method: undefined,
      state: undefined,
      troubled: undefined,
      text: undefined,
    })
    showBottomTab('wire')
  }
  return (
    <>
      <IconButton size="small" icon={ListFilter} label="List only this request and its replies" onClick={narrow} />
      <IconButton size="small" icon={X} label="Close the envelope" onClick={closeEnvelope} />
    </>
  )
}

async function copyCurl(detail: EnvelopeDetail): Promise<void> {
  const { now, options } = await api.serving.status()
  const command = curlOf(detail, now?.url ?? `http://127.0.0.1:${options.port}`)
  if (!command) return showError('This request has no HTTP address for curl to send it to.')
  await navigator.clipboard.writeText(command)
  const steps = [
    !now && !detail.carriage && 'Serve the team before you run it.',
    command.includes('$TOKEN') && 'Set TOKEN to a token that the agent accepts.',
  ]
  showNotice(['Copied as curl.', ...steps].filter(Boolean).join(' '))
}
