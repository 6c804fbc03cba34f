import { Fragment } from 'react'
import { MEASURES, measureCells, REUSE_NOTE } from '../../agents/domain/comparison-words.ts'
import type { FiguresPair, RunComparison } from '../../agents/domain/run-comparison.ts'
import { CLAIM_NOTE } from '../ledger/amount.tsx'
import { formatDuration } from '../ui/duration.ts'
import styles from './compare-runs.module.css'

const TIME_NOTE = 'An agent’s time leaves out its waits and its delegates’ work.'

export function AgentFigures({ comparison, nameOf }: { comparison: RunComparison; nameOf: (id: string) => string }) {
  const { agents, total } = comparison
  const remote = agents.some(({ a, b }) => a?.claims || b?.claims)
  return (
    <section className={styles.section}>
      <table className={styles.table} aria-label="Time, tokens and cost by agent">
        <thead>
          <tr>
            <th scope="col" rowSpan={2}>
              <h3>By agent</h3>
            </th>
            {MEASURES.map((measure) => (
              <th key={measure} scope="colgroup" colSpan={3} data-first data-group>
                {measure}
              </th>
            ))}
          </tr>
          <tr>
            {MEASURES.map((measure) => (
              <Fragment key={measure}>
                <th scope="col" data-first>
                  A
                </th>
                <th scope="col">B</th>
                <th scope="col">Change</th>
              </Fragment>
            ))}
          </tr>
        </thead>
        <tbody>
          {agents.map((pair) => (
            <Row key={pair.agent} name={nameOf(pair.agent)} pair={pair} />
          ))}
        </tbody>
        <tfoot>
          <Row name="Whole run" pair={total} />
        </tfoot>
      </table>
      <p className={styles.note}>
        {[TIME_NOTE, !total.difference && REUSE_NOTE, remote && CLAIM_NOTE].filter(Boolean).join(' ')}
      </p>
    </section>
  )
}

function Row({ name, pair }: { name: string; pair: FiguresPair }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      {MEASURES.map((measure) => {
        const [a, b, change] = measureCells(pair, measure, formatDuration)
        return (
          <Fragment key={measure}>
            <td data-first>{a}</td>
            <td>{b}</td>
            <td className={/\d/.test(change) ? styles.change : styles.quiet}>{change}</td>
          </Fragment>
        )
      })}
    </tr>
  )
}
