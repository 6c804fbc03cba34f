import { Play, Square } from 'lucide-react'
import { CHANNELS } from '../../agents/domain/channel.ts'
import { formatUsd, usdToNano } from '../../agents/domain/money.ts'
import { waitingTasks } from '../../agents/domain/run-view.ts'
import { teamSchema } from '../../agents/domain/team.ts'
import { useAgentName } from '../run/agent-names.ts'
import { Notice } from '../run/notice.tsx'
import { RefusalNotice } from '../run/refusal-notice.tsx'
import { RunWaits } from '../run/run-waits.tsx'
import { ignoreRepeatClick } from '../run/wait-card.tsx'
import { clip } from '../run/wording.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Textarea } from '../ui/field.tsx'
import styles from './compare.module.css'
import { CompareRunsDialog } from './compare-runs-dialog.tsx'
import {
  closeComparison,
  comparedEdges,
  type Subject,
  startComparison,
  stopComparison,
  unendedRun,
  useComparison,
} from './compare-store.ts'
import { CompareTable } from './compare-table.tsx'

const DEFAULT_CAP = teamSchema.shape.limits.parse({}).runCost

/** Whichever comparison is open: of channels, or of two runs. */
export function CompareDialog() {
  const subject = useComparison(({ open, subject }) => (open ? subject : undefined))
  return (
    <>
      {subject && <Compare subject={subject} />}
      <CompareRunsDialog />
    </>
  )
}

function Compare({ subject }: { subject: Subject }) {
  const doc = useTeam((state) => state.doc)
  const { prompt, runs, series, failure } = useComparison()
  const edges = comparedEdges(doc, subject)
  const from = useAgentName(subject.from)
  const first = useAgentName(edges[0]?.to ?? '')
  const to = edges.length === 1 ? first : 'each agent'
  const current = unendedRun({ runs })
  const busy = series !== undefined || current !== undefined
  const waiting = current ? waitingTasks(current) : []
  const capNano = usdToNano(doc?.limits?.runCost ?? DEFAULT_CAP)
  const ranPrompt = Object.values(runs)[0]?.prompt
  const whom = edges.length === 1 ? to : `its ${edges.length} local or page agents`
  const footer = (
    <div className={styles.foot} onClickCapture={ignoreRepeatClick}>
      <p className={styles.cap}>
        Cap <strong>{formatUsd(capNano)}</strong> for each run, <strong>{formatUsd(capNano * CHANNELS.length)}</strong>{' '}
        in all.
        {busy ? ' If you close this, the current run goes on and no other starts.' : ''}
        {ranPrompt && !busy ? ' Time leaves out waits, and ≈ marks an estimate.' : ''}
      </p>
      {/* Two buttons, so that a click meant for Stop cannot start three more runs. */}
      <Button variant="danger" icon={Square} disabled={!busy} onClick={stopComparison}>
        Stop
      </Button>
      <Button
        variant="primary"
        icon={Play}
        disabled={busy || !prompt.trim() || edges.length === 0}
        onClick={startComparison}
      >
        Run all three
      </Button>
    </div>
  )
  return (
    <Dialog
      title="Compare channels"
      description={`${from} gets your prompt three times, each in a new conversation, and reaches ${whom} a different way each time.`}
      placement="top"
      widthPx={1000}
      holdsTyping
      footer={footer}
      onClose={closeComparison}
    >
      <Field
        label="Prompt"
        hint={
          ranPrompt !== undefined &&
          ranPrompt.trim() !== prompt.trim() &&
          `The table is still for “${clip(ranPrompt, 120)}”.`
        }
      >
        <Textarea
          className={styles.prompt}
          placeholder={`Something that ${from} needs help with`}
          readOnly={busy}
          value={prompt}
          onChange={({ target }) => useComparison.setState({ prompt: target.value })}
        />
      </Field>
      {!busy && (
        <Notice tone="warn">
          Tools really run each time: what the prompt adds, sends or deletes may be done three times, and each run finds
          what the last one left.
        </Notice>
      )}
      {failure && <RefusalNotice refusal={failure} onRemedy={closeComparison} />}
      {current && waiting.length > 0 && <RunWaits run={current} waiting={waiting} />}
      <CompareTable edges={edges} from={from} to={to} />
    </Dialog>
  )
}
