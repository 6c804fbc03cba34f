import { ChevronDown, ChevronRight } from 'lucide-react'
import { useState } from 'react'
import { figureText, verdictOf } from '../../agents/domain/comparison-words.ts'
import { answerText, type TaskPair } from '../../agents/domain/run-comparison.ts'
import { DiffView } from '../ui/diff-view.tsx'
import { formatDuration } from '../ui/duration.ts'
import { Pager } from '../ui/pager.tsx'
import { StateIcon } from '../ui/state.tsx'
import styles from './compare-runs.module.css'

const PAGE = 100
const INDENT_PX = 16
const MOST_INDENTS = 10

type NameOf = (agent: string) => string

export function AlignedTrees({ tasks, nameOf }: { tasks: TaskPair[]; nameOf: NameOf }) {
  const [from, setFrom] = useState(0)
  const to = Math.min(from + PAGE, tasks.length)
  return (
    <section className={styles.section}>
      <h3>Delegations</h3>
      <table className={`${styles.table} ${styles.trees}`} aria-label="Delegations">
        <thead>
          <tr>
            <th scope="col">A</th>
            <th scope="col" data-first>
              B
            </th>
            <th scope="col" data-first>
              Difference
            </th>
          </tr>
        </thead>
        <tbody>
          {tasks.slice(from, to).map((pair) => (
            <Row key={`${pair.a?.id} ${pair.b?.id}`} pair={pair} nameOf={nameOf} />
          ))}
        </tbody>
      </table>
      <Pager
        onPrevious={from > 0 ? () => setFrom(from - PAGE) : undefined}
        onNext={to < tasks.length ? () => setFrom(to) : undefined}
      >
        Tasks {from + 1} to {to} of {tasks.length}
      </Pager>
    </section>
  )
}

function Row({ pair, nameOf }: { pair: TaskPair; nameOf: NameOf }) {
  const [open, setOpen] = useState(false)
  const { a, b, depth } = pair
  const Chevron = open ? ChevronDown : ChevronRight
  const cell = (task: TaskPair['a']) =>
    task && (
      <div className={styles.task} style={{ paddingLeft: Math.min(depth, MOST_INDENTS) * INDENT_PX }}>
        <StateIcon state={task.state} />
        <strong>{nameOf(task.agent)}</strong>
        <span className={styles.request}>{task.request.slice(0, 200)}</span>
        {figureText(task.figures, 'Cost', formatDuration)}
      </div>
    )
  const resultOf = (task: TaskPair['a']) => answerText(task) || (task?.statusText ?? '')
  return (
    <>
      <tr>
        <td data-absent={!a || undefined}>{cell(a)}</td>
        <td data-absent={!b || undefined} data-first>
          {cell(b)}
        </td>
        <td data-first>
          <button type="button" className={styles.verdict} aria-expanded={open} onClick={() => setOpen(!open)}>
            <Chevron size={13} aria-hidden />
            <span className={a && b && pair.changed.length === 0 ? styles.quiet : styles.change}>
              {verdictOf(pair)}
            </span>
          </button>
        </td>
      </tr>
      {open && (
        <tr>
          <td colSpan={3}>
            <dl className={styles.detail}>
              <dt>Message</dt>
              <dd>
                <DiffView before={a?.request ?? ''} after={b?.request ?? ''} by="words" />
              </dd>
              <dt>Output</dt>
              <dd>
                <DiffView before={resultOf(a)} after={resultOf(b)} by="words" />
              </dd>
            </dl>
          </td>
        </tr>
      )}
    </>
  )
}
