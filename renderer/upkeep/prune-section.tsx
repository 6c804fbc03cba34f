import { useState } from 'react'
import { formatBytes, type PruneReport, prunedThings } from '../../agents/domain/upkeep.ts'
import { api } from '../api.ts'
import type { useAction } from '../run/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/field.tsx'
import styles from './upkeep.module.css'

const DAY_MS = 86_400_000

export function PruneSection({ act, busy }: Pick<ReturnType<typeof useAction>, 'act' | 'busy'>) {
  const [days, setDays] = useState('90')
  const [outcome, setOutcome] = useState<{ before: number; dryRun: boolean; report: PruneReport }>()
  const isDays = /^\d{1,5}$/.test(days.trim())
  const prune = (before: number, dryRun: boolean) =>
    act(async () => setOutcome({ before, dryRun, report: await api.upkeep.prune({ before, dryRun }) }))
  const isOffered = outcome?.dryRun && outcome.report.freedBytes > 0

  return (
    <section className={styles.section} aria-label="Pruning">
      <h3>Pruning</h3>
      <p>Drops the envelopes and model transcripts of old runs. Their trees, answers and the whole ledger stay.</p>
      <div className={styles.row}>
        <Field label="Older than (days)">
          <Input
            inputMode="numeric"
            value={days}
            disabled={busy}
            aria-invalid={!isDays}
            onChange={({ target }) => {
              setDays(target.value)
              setOutcome(undefined)
            }}
          />
        </Field>
        <Button disabled={busy || !isDays} onClick={() => prune(Date.now() - Number(days) * DAY_MS, true)}>
          Preview
        </Button>
      </div>
      {outcome && (
        <div className={styles.result} role="status">
          {describe(outcome)}
          {isOffered && (
            <Button variant="danger" disabled={busy} onClick={() => prune(outcome.before, false)}>
              Prune for good
            </Button>
          )}
        </div>
      )}
    </section>
  )
}

function describe({ dryRun, report }: { dryRun: boolean; report: PruneReport }): string {
  const size = formatBytes(report.freedBytes)
  if (!dryRun) return `Pruned ${prunedThings(report)}. The database shrank by ${size}.`
  if (report.freedBytes === 0) return 'There is nothing that old to prune.'
  return `This drops ${prunedThings(report)}: about ${size}. Only a backup can bring them back.`
}
