import { type Claims, formatClaims, type Spend } from '../../agents/domain/cost.ts'
import { formatCount } from '../run/wording.ts'
import { CLAIM_NOTE, Cost } from './amount.tsx'
import styles from './ledger-panel.module.css'

export const NONE = <span className={styles.quiet}>–</span>

/** Calls, the three counts of tokens, and cost. */
export function SpendCells({ spend }: { spend: Spend }) {
  const tokens = (count: number) => {
    const unreported = spend.basis === 'unknown' && count === 0
    return spend.calls === 0 || unreported ? NONE : formatCount(count)
  }
  return (
    <>
      <td>{formatCount(spend.calls)}</td>
      <td>{tokens(spend.inputTokens)}</td>
      <td>{tokens(spend.cachedInputTokens)}</td>
      <td>{tokens(spend.outputTokens)}</td>
      <td className={styles.cost}>
        <Cost of={spend} />
      </td>
    </>
  )
}

/** The same columns for a remote agent. Its counts stay out of them, so that each column still adds up to its total. */
export function ClaimCells({ claims }: { claims?: Claims }) {
  return (
    <>
      <td>{NONE}</td>
      <td>{NONE}</td>
      <td>{NONE}</td>
      <td>{NONE}</td>
      <td title={CLAIM_NOTE}>{claims ? formatClaims(claims) : NONE}</td>
    </>
  )
}
