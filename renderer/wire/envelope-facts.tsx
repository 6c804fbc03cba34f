import type { Carriage, Outcome } from '../../agents/domain/events.ts'
import { outsideLogOf } from '../../agents/domain/serving.ts'
import type { EnvelopeDetail } from '../../agents/domain/wire.ts'
import { useRun } from '../run/run-store.ts'
import { countOf } from '../run/wording.ts'
import { formatDuration } from '../ui/duration.ts'
import { TroubleMark } from './envelope-marks.tsx'
import styles from './envelope-pane.module.css'
import { openEnvelope, showOnWire } from './wire-filter.ts'

/** What is known of an envelope beside its body: its other half, what is wrong with it, and how it travelled. */
export function EnvelopeFacts({ detail, outcome }: { detail: EnvelopeDetail; outcome?: Outcome }) {
  const { row, request, findings, carriage } = detail
  const ofOtherRun = useRun(({ run, teamId }) => row.runId !== run?.runId && row.runId !== outsideLogOf(teamId ?? ''))
  const link = (seq: number, text: string) => (
    <button type="button" onClick={() => openEnvelope({ seq, taskId: row.taskId })}>
      {text}
    </button>
  )
  const single = outcome?.ended && outcome.firstSeq === outcome.lastSeq
  return (
    <>
      <p className={styles.links}>
        {request && link(request.seq, `${formatDuration(row.at - request.at)} after ${request.method} #${request.seq}`)}
        {row.kind === 'request' && !outcome && <span>No reply</span>}
        {outcome &&
          link(outcome.firstSeq, `${single ? 'Reply' : 'First reply'} after ${formatDuration(outcome.firstMs)}`)}
        {outcome?.ended && !single && link(outcome.lastSeq, `Last after ${formatDuration(outcome.lastMs)}`)}
        {outcome && !outcome.ended && <span>No end so far</span>}
        {ofOtherRun && (
          <button type="button" onClick={() => showOnWire(row.runId)}>
            Show its run
          </button>
        )}
      </p>
      {findings.length > 0 && (
        <ul className={styles.findings} aria-label="Findings">
          {findings.map(({ severity, message, section }, index) => (
            <li key={index}>
              <TroubleMark trouble={severity} />
              <span>
                {message} {section && <span className={styles.note}>(A2A §{section})</span>}
              </span>
            </li>
          ))}
        </ul>
      )}
      {carriage && <Travel {...carriage} />}
    </>
  )
}

function Travel({ binding, dialect, verb, url, status, headers = {} }: Carriage) {
  const names = Object.keys(headers)
  return (
    <div className={styles.travel}>
      <p>
        <code data-failed={(status ?? 0) >= 400 || undefined}>
          {[verb, url, status !== undefined && `Status ${status}`].filter(Boolean).join(' ')}
        </code>{' '}
        <span className={styles.note}>
          {binding}
          {dialect && ` · ${dialect === 'early' ? 'early dialect' : `A2A ${dialect}`}`}
        </span>
      </p>
      {names.length > 0 && (
        <details>
          <summary>{countOf(names.length, 'header')}</summary>
          <dl>
            {names.map((name) => (
              <div key={name}>
                <dt>{name}:</dt> <dd>{headers[name]}</dd>
              </div>
            ))}
          </dl>
        </details>
      )}
    </div>
  )
}
