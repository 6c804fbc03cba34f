import { useCallback } from 'react'
import { formatCost } from '../../agents/domain/cost.ts'
import { formatUsd, usdToNano } from '../../agents/domain/money.ts'
import { teamSchema } from '../../agents/domain/team.ts'
import { api } from '../api.ts'
import { useTeam } from '../team/team-store.ts'
import styles from './composer.module.css'
import { useRun } from './run-store.ts'
import { useLive } from './use-live.ts'
import { countOf } from './wording.ts'

const DEFAULT_CAP_USD = teamSchema.shape.limits.parse(undefined).runCost

/** What the next run is likely to cost, and the most that it may. The team's history says nothing of one agent alone. */
export function TypicalCost({ alone }: { alone: boolean }) {
  const teamId = useRun((state) => state.teamId) ?? ''
  const capUsd = useTeam(({ doc }) => doc && (doc.limits?.runCost ?? DEFAULT_CAP_USD))
  const load = useCallback(() => api.ledger.typical({ teamId }), [teamId])
  const { data } = useLive(teamId, load)
  if (typeof capUsd !== 'number') return null
  const typical = alone ? undefined : data
  const source =
    typical && `The median of ${countOf(typical.runs, 'recent run')}. The dearest cost ${formatCost(typical.highest)}.`
  return (
    <p className={styles.typical} role="note" aria-label="Cost of the next run">
      {typical && (
        <span title={source ?? undefined}>
          Typical cost <strong>{formatCost(typical.median)}</strong> ({countOf(typical.runs, 'run')}){' '}
        </span>
      )}
      {typical === null && <span>No typical cost yet </span>}
      <span title="A run pauses before it would pass this. Change it in the team’s settings.">
        Cap <strong>{formatUsd(usdToNano(capUsd))}</strong>
      </span>
    </p>
  )
}
