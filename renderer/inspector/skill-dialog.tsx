import { useState } from 'react'
import { adviseSkills } from '../../agents/domain/skill-advice.ts'
import type { SkillDoc } from '../../agents/domain/team.ts'
import { editTeam, isEditable, useTeam } from '../team/team-store.ts'
import { OperationMenu } from '../tools/operation-menu.tsx'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input, Textarea } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import styles from './inspector.module.css'
import type { AgentProps } from './section.tsx'
import { draftFault, draftOf, type SkillDraft, type SkillFault, skillFault, skillOf, withSkill } from './skill-draft.ts'
import { AdviceList, SkillTrial } from './skill-trial.tsx'

const HANDLER_LABELS: Record<SkillDraft['handler'], string> = {
  reply: 'Reply from a template',
  query: 'Query CSV files',
  tool: 'Call a tool',
  module: 'Run a module',
}

/** The fields of each handler, and those that every skill has. */
const FIELDS = {
  id: { label: 'Id' },
  description: { label: 'Description', hint: 'Agents that can delegate here read this.' },
  patterns: {
    label: 'Patterns',
    hint: 'One on each line. A message must match one whole.',
    placeholder: 'greet {name}',
    lines: true,
  },
  reply: { label: 'Reply', hint: 'Placeholders go in double braces.', placeholder: 'Hello, {{name}}', lines: true },
  tables: {
    label: 'Tables',
    hint: 'One on each line. Paths start at the team file’s folder.',
    placeholder: 'invoices: invoices.csv',
    lines: true,
  },
  sql: {
    label: 'SQL',
    hint: 'Read-only SQLite. A placeholder is bound as :name.',
    placeholder: 'select * from invoices where customer = :name',
    lines: true,
  },
  module: {
    label: 'Module',
    hint: 'Its default export is the handler. It runs with your rights on this computer.',
    placeholder: 'skills/score.ts',
  },
  tool: { label: 'Tool', hint: 'One of the team’s tools, and its operation.', placeholder: 'notes.search' },
  args: {
    label: 'Arguments',
    hint: 'JSON, with placeholders in double braces. If empty, the placeholders are the arguments.',
    placeholder: '{ "query": "{{name}}" }',
    lines: true,
  },
  timeoutSeconds: { label: 'Time limit (s)' },
}

const MATCH_FIELDS = ['id', 'description', 'patterns'] as const

const HANDLER_FIELDS: Record<SkillDraft['handler'], (keyof typeof FIELDS)[]> = {
  reply: ['reply'],
  query: ['tables', 'sql', 'timeoutSeconds'],
  module: ['module', 'timeoutSeconds'],
  tool: ['tool', 'args', 'timeoutSeconds'],
}

interface SkillDialogProps extends AgentProps {
  skill: SkillDoc
  isNew: boolean
  onClose: () => void
}

export function SkillDialog({ doc, id, agent, skill, isNew, onClose }: SkillDialogProps) {
  const [draft, setDraft] = useState(() => draftOf(skill))
  const [fault, setFault] = useState<SkillFault>()
  const editable = useTeam(isEditable)
  const handlers = (Object.keys(HANDLER_LABELS) as SkillDraft['handler'][]).map((value) => ({
    value,
    label: HANDLER_LABELS[value],
  }))

  function change(fields: Partial<SkillDraft>) {
    setDraft({ ...draft, ...fields })
    setFault(undefined)
  }

  // Looked up afresh, because an outside edit may have moved the skill while the dialog was open.
  const skills = agent.skills ?? []
  const same = skills.includes(skill) ? skills.indexOf(skill) : skills.findIndex((other) => other.id === skill.id)
  const index = isNew || same < 0 ? skills.length : same
  const changed = withSkill(doc, id, index, skillOf(draft, skill))

  function save() {
    const problem = draftFault(draft) ?? skillFault(changed, id, index)
    if (problem) return setFault(problem)
    editTeam(() => changed)
    onClose()
  }

  function field(name: keyof typeof FIELDS) {
    const { label, hint, placeholder, lines }: { label: string; hint?: string; placeholder?: string; lines?: boolean } =
      FIELDS[name]
    const Control = lines ? Textarea : Input
    return (
      <Field key={name} label={label} hint={hint} error={fault?.field === name ? fault.message : undefined}>
        <div className={styles.control}>
          <Control
            className={lines ? styles.code : undefined}
            spellCheck={false}
            placeholder={placeholder}
            value={draft[name]}
            onChange={(event) => change({ [name]: event.target.value })}
          />
          {name === 'tool' && <OperationMenu onPick={(tool) => change({ tool })} />}
        </div>
      </Field>
    )
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={!editable}>
        Save skill
      </Button>
    </>
  )
  return (
    <Dialog title={isNew ? 'New skill' : 'Edit skill'} widthPx={860} onClose={onClose} onSubmit={save} footer={footer}>
      <div className={styles.columns}>
        <div>
          {MATCH_FIELDS.map(field)}
          <AdviceList advice={adviseSkills(changed, id)[index]} />
          <SkillTrial doc={changed} id={id} />
        </div>
        <div>
          <Field label="Handler">
            <Select value={draft.handler} options={handlers} onChange={(handler) => change({ handler })} />
          </Field>
          {HANDLER_FIELDS[draft.handler].map(field)}
          {fault && ![...MATCH_FIELDS, ...HANDLER_FIELDS[draft.handler]].some((name) => name === fault.field) && (
            <p role="alert" className={styles.error}>
              {fault.message}
            </p>
          )}
        </div>
      </div>
    </Dialog>
  )
}
