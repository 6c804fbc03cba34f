import type { Spend } from '../../agents/domain/cost.ts'
import { Cost } from '../ledger/amount.tsx'
import table from '../ledger/table.module.css'
import { AgentName } from '../run/agent-names.ts'
import { useRun } from '../run/run-store.ts'
import { formatCount } from '../run/wording.ts'
import styles from './replay.module.css'

const COLUMNS = { calls: 'Calls', inputTokens: 'Input', cachedInputTokens: 'Cached', outputTokens: 'Output' } as const

/** Stands in for the ledger, which knows only the end, and nothing of an imported run. */
export function ReplayCosts() {
  const run = useRun((state) => state.run)
  if (!run) return null
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach all of it
    <div className={styles.costs} tabIndex={0}>
      <table className={table.table} aria-label="Costs up to this moment">
        <thead>
          <tr>
            <th data-words>Agent, up to this moment</th>
            {Object.values(COLUMNS).map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
            <th>Cost</th>
          </tr>
        </thead>
        <tbody>
          {Object.entries(run.agents).map(([id, { spend }]) => (
            <tr key={id}>
              <th scope="row" data-words>
                <AgentName id={id} />
              </th>
              <Figures spend={spend} />
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row" data-words>
              Total
            </th>
            <Figures spend={run.spend} />
          </tr>
        </tfoot>
      </table>
    </div>
  )
}

function Figures({ spend }: { spend: Spend }) {
  return (
    <>
      {(Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).map((key) => (
        <td key={key}>{formatCount(spend[key])}</td>
      ))}
      <td>
        <Cost of={spend} />
      </td>
    </>
  )
}
