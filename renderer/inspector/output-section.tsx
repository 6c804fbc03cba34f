import { Plus, X } from 'lucide-react'
import { useState } from 'react'
import { changeAgent } from '../team/agent-edits.ts'
import { editTeam } from '../team/team-store.ts'
import { Button, IconButton } from '../ui/button.tsx'
import styles from './inspector.module.css'
import { OutputDialog } from './output-dialog.tsx'
import { dataFields } from './output-schema.ts'
import { type AgentProps, Row, Section } from './section.tsx'

export function OutputSection(props: AgentProps) {
  const { id, agent } = props
  const [editing, setEditing] = useState(false)
  const paths = dataFields({ output: agent.output }).map(({ path }) => path)
  const action = !agent.output && (
    <Button size="small" variant="ghost" icon={Plus} aria-label="Add output fields" onClick={() => setEditing(true)}>
      Add
    </Button>
  )
  return (
    <Section title="Output" action={action}>
      {agent.output ? (
        <Row title="Data" detail={paths.join(', ')} onOpen={() => setEditing(true)}>
          <IconButton
            size="small"
            icon={X}
            label="Remove the output schema"
            onClick={() => editTeam((team) => changeAgent(team, id, { output: undefined }))}
          />
        </Row>
      ) : (
        <p className={styles.note}>Free text. Add fields to get data that edges can branch on.</p>
      )}
      {editing && <OutputDialog {...props} onClose={() => setEditing(false)} />}
    </Section>
  )
}
