import { type ReactNode, useState } from 'react'
import type { CardReport } from '../../agents/domain/remote.ts'
import { CopyButton } from '../run/copy-button.tsx'
import { LongWords } from '../run/long-words.tsx'
import { Notice } from '../run/notice.tsx'
import { clip, countOf } from '../run/wording.ts'
import { Avatar } from '../ui/avatar.tsx'
import styles from './remote.module.css'
import { dialectName } from './remote-agent.ts'

const LISTED = 50
const LINE_CHARS = 600
const SIGNATURES = { valid: 'Valid', invalid: 'Does not match the card', unchecked: 'Present, but not checked' }

interface CardViewProps {
  report: CardReport
  /** The address chosen for calls, where the card names another than its own. */
  endpoint?: string
  onEndpoint: (endpoint: string) => void
  /** Goes under the choice of address. */
  children?: ReactNode
}

/** An outside agent's card. Every word of it is the other side's, so none becomes markup or a link. */
export function CardView({ report, endpoint, onEndpoint, children }: CardViewProps) {
  const { skills, findings, chosen, interfaces, mismatch, signature } = report
  const bindings = new Set(interfaces.slice(0, LISTED).map(({ binding }) => clip(binding, 40)))
  const facts = {
    Speaks: chosen ? `${dialectName(chosen.dialect)} over ${chosen.binding}` : 'Nothing that Switchboard can call',
    Bindings: [...bindings].join(', ') || 'None',
    Streaming: report.streaming ? 'Yes' : 'No, so its tasks are polled',
    Token: report.needsCredential ? 'Needed' : 'Not asked for',
    Signature: signature ? SIGNATURES[signature] : 'None',
    Card: report.cardUrl,
  }
  return (
    <section className={styles.card} aria-label="Agent card">
      <header>
        <Avatar id="" name="" remote />
        <div>
          <h3>{clip(report.name, 200) || 'No name'}</h3>
          <p className={styles.quiet}>{clip(report.description, LINE_CHARS)}</p>
        </div>
      </header>
      {mismatch && <AddressChoice mismatch={mismatch} endpoint={endpoint} onEndpoint={onEndpoint} />}
      {children}
      <dl className={styles.facts}>
        {Object.entries(facts).map(([term, fact]) => (
          <div key={term} data-bad={(term === 'Signature' && signature === 'invalid') || undefined}>
            <dt>{term}</dt>
            <dd>{clip(fact, LINE_CHARS)}</dd>
          </div>
        ))}
      </dl>
      <h4>{countOf(skills.length, 'skill')}</h4>
      {skills.length > 0 && (
        <ul aria-label="Its skills">
          {skills.slice(0, LISTED).map(({ id, name, description }, index) => (
            <li key={index}>
              {clip(name || id, 200)} <span className={styles.quiet}>{clip(description, LINE_CHARS)}</span>
            </li>
          ))}
          {skills.length > LISTED && <li className={styles.quiet}>The rest are in the raw JSON.</li>}
        </ul>
      )}
      {findings.length === 0 ? (
        <Notice tone="ok">Nothing in this card was found to go against the specification.</Notice>
      ) : (
        <>
          <h4>{countOf(findings.length, 'finding')}</h4>
          <ul aria-label="Findings">
            {findings.slice(0, LISTED).map(({ severity, message, section }, index) => (
              <li key={index}>
                <strong data-severity={severity}>{severity === 'error' ? 'Error' : 'Warning'}</strong>{' '}
                {clip(message, LINE_CHARS)} {section && <span className={styles.quiet}>Section {section}</span>}
              </li>
            ))}
            {findings.length > LISTED && <li className={styles.quiet}>“switchboard card” lists the rest.</li>}
          </ul>
        </>
      )}
      <RawCard raw={report.raw} />
    </section>
  )
}

type AddressChoiceProps = Omit<CardViewProps, 'report'> & Required<Pick<CardReport, 'mismatch'>>

function AddressChoice({ mismatch: { here, named }, endpoint, onEndpoint }: AddressChoiceProps) {
  return (
    <fieldset className={styles.addresses} aria-label="Address for calls">
      <p>The card names another address than the one it came from. Choose which gets your messages and token.</p>
      {Object.entries({ 'Where the card is': here, 'What the card names': named }).map(([label, address]) => (
        <label key={label}>
          <input type="radio" name="endpoint" checked={endpoint === address} onChange={() => onEndpoint(address)} />
          <span>
            {label}: <code>{clip(address, LINE_CHARS)}</code>
          </span>
        </label>
      ))}
    </fieldset>
  )
}

function RawCard({ raw }: Pick<CardReport, 'raw'>) {
  const [json, setJson] = useState<string>()
  return (
    <details className={styles.raw} onToggle={() => setJson(JSON.stringify(raw, null, 2))}>
      <summary>Raw JSON</summary>
      {json && (
        <div>
          <pre>
            <LongWords text={clip(json)} />
          </pre>
          <CopyButton label="Copy the card" text={json} />
        </div>
      )}
    </details>
  )
}
