import { Plus, X } from 'lucide-react'
import { useState } from 'react'
import type { JsonObject } from '../../agents/domain/a2a.ts'
import { Choice } from '../settings/choice.tsx'
import { changeAgent } from '../team/agent-edits.ts'
import { editTeam } from '../team/team-store.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input, Textarea, Toggle } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import styles from './inspector.module.css'
import {
  FIELD_TYPE_NAMES,
  FIELD_TYPES,
  fieldFault,
  fieldsOf,
  NEW_FIELD,
  type OutputField,
  readSchema,
  schemaOf,
} from './output-schema.ts'
import type { AgentProps } from './section.tsx'

const VIEWS = [
  { value: 'fields', label: 'Fields' },
  { value: 'json', label: 'JSON Schema' },
] as const
const TYPE_OPTIONS = FIELD_TYPE_NAMES.map((value) => ({ value, label: FIELD_TYPES[value].label }))
const TOO_RICH = 'Simple fields cannot say all that this schema does, so it is edited as JSON.'

type Draft = { fields: OutputField[]; base?: JsonObject } | { json: string; note?: string }

const asJson = (schema: JsonObject): Draft => ({ json: JSON.stringify(schema, null, 2) })

function draftOf(base: JsonObject): Draft {
  const fields = fieldsOf(base)
  return fields ? { fields, base } : { ...asJson(base), note: TOO_RICH }
}

export function OutputDialog({ id, agent, onClose }: AgentProps & { onClose: () => void }) {
  const [draft, setDraft] = useState<Draft>(() => (agent.output ? draftOf(agent.output) : { fields: [NEW_FIELD] }))
  const [checked, setChecked] = useState(false)
  const reading = 'json' in draft ? readSchema(draft.json) : undefined

  /** Undefined while the draft has faults, which are then shown. */
  function finished(): JsonObject | undefined {
    if ('json' in draft) return reading && 'schema' in reading ? reading.schema : undefined
    const fields = draft.fields.filter((field) => field !== NEW_FIELD)
    const faulty = fields.some((field) => fieldFault(field, fields))
    setChecked(faulty)
    return faulty ? undefined : schemaOf(fields, draft.base)
  }

  function show(view: 'fields' | 'json') {
    const schema = finished()
    if (schema) setDraft(view === 'json' ? asJson(schema) : draftOf(schema))
  }

  function save() {
    const schema = finished()
    if (!schema) return
    const isEmpty = 'fields' in draft && draft.fields.every((field) => field === NEW_FIELD) && !draft.base
    editTeam((team) => changeAgent(team, id, { output: isEmpty ? undefined : schema }))
    onClose()
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary">
        Save output
      </Button>
    </>
  )
  return (
    <Dialog
      title="Structured output"
      description="The agent answers with data of this shape. Edges can branch on a field, or fan out over a list."
      widthPx={720}
      footer={footer}
      onClose={onClose}
      onSubmit={save}
    >
      <Choice label="Edit as" value={'json' in draft ? 'json' : 'fields'} options={VIEWS} onChange={show} />
      {'json' in draft ? (
        <Field label="Schema" hint={draft.note} error={reading && 'fault' in reading ? reading.fault : undefined}>
          <Textarea
            className={styles.code}
            spellCheck={false}
            value={draft.json}
            onChange={(event) => setDraft({ json: event.target.value })}
          />
        </Field>
      ) : (
        <FieldList fields={draft.fields} checked={checked} onChange={(fields) => setDraft({ ...draft, fields })} />
      )}
    </Dialog>
  )
}

interface FieldListProps {
  fields: OutputField[]
  /** Whether to show faults, which would nag while a field is half typed. */
  checked: boolean
  onChange: (fields: OutputField[]) => void
}

function FieldList({ fields, checked, onChange }: FieldListProps) {
  const rows = fields.map((field, index) => {
    const change = (part: Partial<OutputField>) => onChange(fields.with(index, { ...field, ...part }))
    const fault = checked && field !== NEW_FIELD ? fieldFault(field, fields) : undefined
    return (
      <fieldset key={index} className={styles.outputField} aria-label={`Field ${index + 1}`}>
        <Field label="Name" error={fault?.name}>
          <Input placeholder="verdict" value={field.name} onChange={(event) => change({ name: event.target.value })} />
        </Field>
        <Field label="Type">
          <Select value={field.type} options={TYPE_OPTIONS} onChange={(type) => change({ type })} />
        </Field>
        <Field label="Description">
          <Input
            placeholder="The model reads this"
            value={field.description}
            onChange={(event) => change({ description: event.target.value })}
          />
        </Field>
        <Field label="Required">
          <Toggle checked={field.required} onChange={(required) => change({ required })} />
        </Field>
        <IconButton
          size="small"
          icon={X}
          label={`Remove field ${index + 1}`}
          onClick={() => onChange(fields.toSpliced(index, 1))}
        />
        {field.type === 'choice' && (
          <Field label="Choices, with commas between them" error={fault?.choices}>
            <Input
              placeholder="approve, dispute"
              value={field.choices}
              onChange={(event) => change({ choices: event.target.value })}
            />
          </Field>
        )}
      </fieldset>
    )
  })
  return (
    <>
      {rows}
      <div>
        <Button size="small" icon={Plus} onClick={() => onChange([...fields, NEW_FIELD])}>
          Add a field
        </Button>
      </div>
    </>
  )
}
