import { agentName, entryOf, type Team, teamSchema } from '../../agents/domain/team.ts'
import { renameTeam, withPinnedId } from '../team/agent-edits.ts'
import { makeEntry } from '../team/commands.ts'
import { DocField } from '../team/doc-field.tsx'
import { linesOf, parseNumber, unlessEmpty, withFields } from '../team/fields.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, FieldRow } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import styles from './shell.module.css'

const DEFAULT_LIMITS = teamSchema.shape.limits.parse(undefined)

const LIMIT_ROWS: [keyof Team['limits'], string][][] = [
  [
    ['runCost', 'Cost ($)'],
    ['seconds', 'Working time (s)'],
    ['turns', 'Model calls'],
  ],
  [
    ['tasks', 'Tasks'],
    ['depth', 'Delegation depth'],
    ['fanOut', 'Delegations at once'],
  ],
]

export function TeamSettings({ onClose }: { onClose: () => void }) {
  const doc = useTeam((state) => state.doc)
  const path = useTeam((state) => state.file?.path)
  if (!doc) return null
  const agents = Object.entries(doc.agents ?? {}).map(([id, agent]) => ({ value: id, label: agentName(id, agent) }))
  const done = (
    <Button variant="primary" onClick={onClose}>
      Done
    </Button>
  )
  return (
    <Dialog title="Team settings" description={path} widthPx={520} onClose={onClose} footer={done}>
      <FieldRow>
        <DocField
          label="Name"
          value={doc.name}
          hint={
            withPinnedId(doc) ? undefined : 'The file has no id, so a new name starts a new ledger and new wallets.'
          }
          change={(team, text) => renameTeam(team, text.trim())}
        />
        <Field label="Entry" hint="The agent that gets your prompt.">
          <Select value={entryOf(doc) ?? null} options={agents} placeholder="No agents yet" onChange={makeEntry} />
        </Field>
      </FieldRow>
      <DocField
        label="Description"
        multiline
        value={doc.description}
        change={(team, text) => withFields(team, { description: text || undefined })}
      />
      <DocField
        label="Suggested prompts"
        hint="One on each line."
        multiline
        value={doc.prompts?.join('\n')}
        change={(team, text) => withFields(team, { prompts: unlessEmpty(linesOf(text)) })}
      />
      <h3 className={styles.heading}>Limits for each run</h3>
      {LIMIT_ROWS.map((row) => (
        <FieldRow key={String(row)}>
          {row.map(([limit, label]) => (
            <DocField
              key={limit}
              label={label}
              value={doc.limits?.[limit]}
              placeholder={String(DEFAULT_LIMITS[limit])}
              change={(team, text) =>
                withFields(team, { limits: unlessEmpty(withFields(team.limits ?? {}, { [limit]: parseNumber(text) })) })
              }
            />
          ))}
        </FieldRow>
      ))}
    </Dialog>
  )
}
