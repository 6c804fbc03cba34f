import { ArrowLeftRight, Play } from 'lucide-react'
import { useMemo } from 'react'
import { compareRunViews } from '../../agents/domain/run-comparison.ts'
import { homeTeamId, isImported } from '../../agents/domain/run-file.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import { agentName } from '../../agents/domain/team.ts'
import { api } from '../api.ts'
import { useOnce, useQuery } from '../ledger/use-query.ts'
import { startReplay } from '../replay/replay-store.ts'
import { Notice } from '../run/notice.tsx'
import { clip, formatWhen } from '../run/wording.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { DiffView } from '../ui/diff-view.tsx'
import { StateLabel } from '../ui/state.tsx'
import { AgentFigures } from './agent-figures.tsx'
import { AlignedTrees } from './aligned-trees.tsx'
import styles from './compare-runs.module.css'
import { compareRuns, useComparedRuns } from './compare-runs-store.ts'

type Pair = [string, string]

const viewsOf = ([a, b]: Pair) => Promise.all([api.runs.get({ runId: a }), api.runs.get({ runId: b })])
const teamsOf = (pair: Pair) => Promise.all(pair.map((runId) => api.runs.team({ runId })))
const close = () => useComparedRuns.setState({ pair: undefined })

export function CompareRunsDialog() {
  const pair = useComparedRuns((state) => state.pair)
  return pair && <CompareRuns pair={pair} />
}

function CompareRuns({ pair }: { pair: Pair }) {
  const { data: runs, error } = useQuery(viewsOf, pair, pair.toSorted())
  const { data: teams = [] } = useOnce(teamsOf, pair)
  const nameOf = (id: string) => agentName(id, teams[1]?.agents[id] ?? teams[0]?.agents[id])
  return (
    <Dialog title="Compare runs" widthPx={1000} onClose={close}>
      {error && <Notice tone="danger">The runs could not be read. {error}</Notice>}
      {runs && <Comparison a={runs[0]} b={runs[1]} nameOf={nameOf} />}
    </Dialog>
  )
}

function Comparison({ a, b, nameOf }: { a: RunView; b: RunView; nameOf: (agent: string) => string }) {
  const comparison = useMemo(() => compareRunViews(a, b), [a, b])
  const { answers } = comparison
  return (
    <>
      <div className={styles.sides}>
        <Side letter="A" run={a} other={b} />
        <Button size="small" variant="ghost" icon={ArrowLeftRight} onClick={() => compareRuns(b.runId, a.runId)}>
          Swap
        </Button>
        <Side letter="B" run={b} other={a} />
      </div>
      <section className={styles.section} aria-label="Answers">
        <h3>
          Answers
          <span>
            <del>Only in A</del> <ins>Only in B</ins>
          </span>
        </h3>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long answer must be scrollable from the keyboard */}
        <div className={styles.answers} tabIndex={0}>
          {answers.a || answers.b ? (
            <DiffView before={answers.a} after={answers.b} by="words" />
          ) : (
            'Neither run has an answer.'
          )}
        </div>
      </section>
      <AgentFigures comparison={comparison} nameOf={nameOf} />
      <AlignedTrees key={a.runId} tasks={comparison.tasks} nameOf={nameOf} />
    </>
  )
}

function Side({ letter, run, other }: { letter: 'A' | 'B'; run: RunView; other: RunView }) {
  const { forkOf } = run
  const parent = forkOf?.runId === other.runId ? (letter === 'A' ? 'B' : 'A') : 'another run'
  const facts = [
    formatWhen(run.startedAt),
    homeTeamId(run) !== homeTeamId(other) && homeTeamId(run),
    isImported(run) && 'Imported',
    forkOf && `${forkOf.kind === 'retry' ? 'Retry' : 'Fork'} of ${parent}`,
    forkOf?.changed.length && `other ${forkOf.changed.join(', ')}`,
  ]
  function replay() {
    close()
    void startReplay(run.runId)
  }
  return (
    <section className={styles.side} aria-label={`Run ${letter}`}>
      <strong className={styles.letter}>{letter}</strong>
      <p className={styles.prompt} title={clip(run.prompt, 1000)}>
        {run.prompt.slice(0, 300)}
      </p>
      <Button size="small" icon={Play} onClick={replay}>
        Replay
      </Button>
      <p className={styles.facts}>
        <StateLabel state={run.state} /> <span>{facts.filter(Boolean).join(' · ')}</span>
      </p>
    </section>
  )
}
