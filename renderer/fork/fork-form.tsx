import { GitFork } from 'lucide-react'
import { useState } from 'react'
import type { ForkPoint } from '../../agents/domain/fork.ts'
import type { RunView, TaskView } from '../../agents/domain/run-view.ts'
import { useAgentName } from '../run/agent-names.ts'
import { RefusalNotice } from '../run/refusal-notice.tsx'
import { useAction } from '../run/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, FieldRow, Input, Switch, Textarea } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import styles from './fork.module.css'
import { draftOf, draftProblems, type ForkDraft, forkOf, OTHER_MODEL, SAME_MODEL } from './fork-draft.ts'
import { ForkPlan } from './fork-plan.tsx'
import { closeFork, startFork } from './fork-store.ts'

const START = 'start'
/** How many of the agent's tasks are offered on either side of this one. The tree reaches the rest. */
const TASKS_AROUND = 50

interface ForkFormProps {
  run: RunView
  task: TaskView
  point: ForkPoint
  stepSeq?: number
  onTask: (taskId: string) => void
}

export function ForkForm({ run, task, point, stepSeq, onTask }: ForkFormProps) {
  const name = useAgentName(task.agent)
  const [draft, setDraft] = useState(() => draftOf(point, stepSeq))
  const [tried, setTried] = useState(false)
  const { act, busy, failure } = useAction()
  const change = (fields: Partial<ForkDraft>) => setDraft({ ...draft, ...fields })
  const problems = draftProblems(draft, point)
  const tasks = taskOptions(run, task)
  const places = [
    { value: START, label: 'The start of the task' },
    ...task.steps.map(({ seq, kind, label }, index) => ({
      value: String(seq),
      label: `Step ${index + 1}: ${kind} · ${label}`,
    })),
  ]
  const models = [
    { value: SAME_MODEL, label: draft.current ? 'As the team has it today' : `As it was: ${point.model}` },
    ...point.models.map(({ name, id }) => ({ value: name, label: name === id ? id : `${name}: ${id}` })),
    { value: OTHER_MODEL, label: 'Another, by provider/id…' },
  ]

  function submit() {
    setTried(true)
    if (!problems.message && !problems.model) void act(() => startFork(forkOf(task.id, draft, point)))
  }

  const footer = (
    <>
      <Button onClick={closeFork}>Cancel</Button>
      <Button type="submit" variant="primary" icon={GitFork} disabled={busy}>
        Fork and run
      </Button>
    </>
  )
  return (
    <Dialog
      title={`Fork at ${name}`}
      description="A new run goes on from here. The earlier run and the team file stay as they are."
      widthPx={600}
      onClose={closeFork}
      onSubmit={submit}
      footer={footer}
    >
      {failure && <RefusalNotice refusal={failure} onRemedy={closeFork} />}
      {tasks.length > 1 && (
        <Field label="Task">
          <Select value={task.id} options={tasks} onChange={onTask} />
        </Field>
      )}
      <FieldRow>
        <Field label="Run again from">
          <Select
            value={String(draft.stepSeq ?? START)}
            options={places}
            onChange={(value) => change({ stepSeq: value === START ? undefined : Number(value) })}
          />
        </Field>
        {point.model !== null && (
          <Field label="Model" hint={point.models.length < 2 && 'Set up more under Models.'}>
            <Select value={draft.model} options={models} onChange={(model) => change({ model })} />
          </Field>
        )}
      </FieldRow>
      {draft.model === OTHER_MODEL && (
        <Field label="Provider and id" error={tried ? problems.model : undefined}>
          <Input
            placeholder="provider/id"
            value={draft.otherModel}
            onChange={({ target }) => change({ otherModel: target.value })}
          />
        </Field>
      )}
      <Field
        label={point.json ? 'Message (JSON)' : 'Message'}
        hint={draft.stepSeq !== undefined && 'To change it, run again from the start of the task.'}
        error={problems.message}
      >
        <Textarea
          className={styles.text}
          data-json={point.json || undefined}
          disabled={draft.stepSeq !== undefined}
          value={draft.stepSeq === undefined ? draft.message : point.message}
          onChange={({ target }) => change({ message: target.value })}
        />
      </Field>
      {point.model !== null && (
        <Field
          label="Instructions"
          hint={
            draft.current && draft.instructions === point.instructions && 'Unless you change these, today’s are used.'
          }
        >
          <Textarea
            className={styles.text}
            value={draft.instructions}
            onChange={({ target }) => change({ instructions: target.value })}
          />
        </Field>
      )}
      <Switch
        label="Use today’s team settings"
        hint="Today’s instructions, models, tools and limits, with your changes on top. The edges stay."
        checked={draft.current}
        onChange={(current) => change({ current })}
      />
      <ForkPlan run={run} task={task} stepSeq={draft.stepSeq} />
    </Dialog>
  )
}

function taskOptions(run: RunView, task: TaskView) {
  const ofAgent = Object.values(run.tasks).filter(({ agent }) => agent === task.agent)
  const from = Math.max(0, ofAgent.indexOf(task) - TASKS_AROUND)
  return ofAgent
    .slice(from, from + 2 * TASKS_AROUND)
    .map(({ id, request }, index) => ({ value: id, label: `${from + index + 1}. ${request.slice(0, 70)}` }))
}
