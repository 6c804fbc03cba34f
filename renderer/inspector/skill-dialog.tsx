import { useState } from 'react'
import type { SkillDoc } from '../../agents/domain/team.ts'
import { editTeam, isEditable, useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, FieldRow, Input, Textarea } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import styles from './inspector.module.css'
import type { AgentProps } from './section.tsx'
import { draftOf, type SkillDraft, type SkillFault, skillFault, skillOf, withSkill } from './skill-draft.ts'

const HANDLER_LABELS: Record<SkillDraft['handler'], string> = {
  reply: 'Reply from a template',
  query: 'Query CSV files',
  module: 'Run a module',
  tool: 'Call a tool',
  model: 'Leave it to the model',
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
  timeoutSeconds: { label: 'Time limit (s)' },
}

const HANDLER_FIELDS: Record<SkillDraft['handler'], (keyof typeof FIELDS)[]> = {
  reply: ['reply'],
  query: ['tables', 'sql', 'timeoutSeconds'],
  module: ['module', 'timeoutSeconds'],
  tool: ['timeoutSeconds'],
  model: [],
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
  const below = ['description' as const, 'patterns' as const, ...HANDLER_FIELDS[draft.handler]]
  const handlers = (Object.keys(HANDLER_LABELS) as SkillDraft['handler'][])
    .filter((handler) => handler !== 'tool' || skill.tool)
    .map((value) => ({ value, label: HANDLER_LABELS[value] }))

  function change(fields: Partial<SkillDraft>) {
    setDraft({ ...draft, ...fields })
    setFault(undefined)
  }

  function save() {
    // Looked up now, because an outside edit may have moved the skill while the dialog was open.
    const skills = agent.skills ?? []
    const found = isNew
      ? -1
      : skills.includes(skill)
        ? skills.indexOf(skill)
        : skills.findIndex((other) => other.id === skill.id)
    const index = found < 0 ? skills.length : found
    const changed = withSkill(doc, id, index, skillOf(draft, skill))
    const problem = skillFault(changed, id, index)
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
        <Control
          className={lines ? styles.code : undefined}
          spellCheck={false}
          placeholder={placeholder}
          value={draft[name]}
          onChange={(event) => change({ [name]: event.target.value })}
        />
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
    <Dialog title={isNew ? 'New skill' : 'Edit skill'} widthPx={600} onClose={onClose} onSubmit={save} footer={footer}>
      <FieldRow>
        {field('id')}
        <Field label="Handler">
          <Select value={draft.handler} options={handlers} onChange={(handler) => change({ handler })} />
        </Field>
      </FieldRow>
      {below.map(field)}
      {fault && !['id', ...below].includes(fault.field) && (
        <p role="alert" className={styles.error}>
          {fault.message}
        </p>
      )}
    </Dialog>
  )
}
