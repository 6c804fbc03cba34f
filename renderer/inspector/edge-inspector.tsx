import { ArrowRight, Trash2 } from 'lucide-react'
import { agentName, edgeOf, type TeamDoc } from '../../agents/domain/team.ts'
import type { EdgeRef } from '../shell/selection.ts'
import { agentOf } from '../team/agent-edits.ts'
import { hasChannel } from '../team/channels.ts'
import { deleteSelection, inspectAgent, setPause, switchEdgeKind } from '../team/commands.ts'
import { DocField } from '../team/doc-field.tsx'
import { changeEdge, type EdgeDoc } from '../team/edge-edits.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Field, Switch } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import { ChannelField } from './channel-field.tsx'
import styles from './inspector.module.css'
import { ThenFields } from './then-fields.tsx'

const KINDS = [
  { value: 'connection', label: 'Delegate (dashed)' },
  { value: 'then', label: 'Then (solid arrow)' },
] as const

export function EdgeInspector({ doc, edge, spelt }: { doc: TeamDoc; edge: EdgeRef; spelt: string | EdgeDoc }) {
  const { use, each, when, pause = false }: EdgeDoc = edgeOf(spelt)
  const [from, to] = [edge.from, edge.to].map((id) => agentName(id, agentOf(doc, id)))
  const meaning =
    edge.via === 'then'
      ? `${to} always runs next, on the output of ${from}.`
      : `${from} may ask ${to} for help, and gets the answer back.`
  return (
    <>
      <div className={styles.head}>
        <div className={styles.ends}>
          <Button variant="ghost" onClick={() => inspectAgent(edge.from)}>
            {from}
          </Button>
          <ArrowRight size={14} aria-hidden />
          <Button variant="ghost" onClick={() => inspectAgent(edge.to)}>
            {to}
          </Button>
        </div>
        <IconButton icon={Trash2} label="Delete edge" onClick={deleteSelection} />
      </div>
      <div className={styles.fields}>
        <Field label="Kind" hint={meaning}>
          <Select value={edge.via} options={KINDS} onChange={(via) => via === edge.via || switchEdgeKind(edge)} />
        </Field>
        {edge.via === 'connection' ? (
          <DocField
            label="Note"
            hint={`When to use ${to}. The model of ${from} reads this.`}
            placeholder="Research and summaries"
            multiline
            value={use}
            change={(team, text) => changeEdge(team, edge, { use: text.trim() ? text : undefined })}
          />
        ) : (
          <ThenFields doc={doc} edge={edge} each={each} when={when} />
        )}
        <Switch
          label="Pause before delivering"
          hint={`You read each message to ${to} first, and deliver, edit or refuse it.`}
          checked={pause}
          onChange={(on) => setPause(edge, on)}
        />
      </div>
      {hasChannel(doc, edge) && <ChannelField doc={doc} edge={edge} />}
    </>
  )
}
