import { Plus, X } from 'lucide-react'
import { Fragment, useMemo, useState } from 'react'
import { adviseSkills } from '../../agents/domain/skill-advice.ts'
import type { SkillDoc } from '../../agents/domain/team.ts'
import { freeKey } from '../team/agent-edits.ts'
import { editTeam } from '../team/team-store.ts'
import { Button, IconButton } from '../ui/button.tsx'
import styles from './inspector.module.css'
import { type AgentProps, Row, Section } from './section.tsx'
import { SkillDialog } from './skill-dialog.tsx'
import { handlerOf, withSkill } from './skill-draft.ts'
import { AdviceList, SkillTrial } from './skill-trial.tsx'

export function SkillsSection(props: AgentProps) {
  const { doc, id, agent } = props
  const advice = useMemo(() => adviseSkills(doc, id), [doc, id])
  const routes = agent.model === 'none' && Boolean(agent.connections?.length)
  const skills = agent.skills ?? []
  const [editing, setEditing] = useState<{ skill: SkillDoc; isNew: boolean }>()
  const add = () => {
    const skill = { id: freeKey('skill', (key) => skills.some((other) => other.id === key)), reply: '' }
    setEditing({ skill, isNew: true })
  }
  const action = (
    <Button size="small" variant="ghost" icon={Plus} aria-label="Add a skill" onClick={add}>
      Add
    </Button>
  )
  return (
    <Section title="Skills" action={action}>
      {skills.length === 0 && (
        <p className={styles.note}>A skill answers the messages that fit its pattern, with no model.</p>
      )}
      {skills.map((skill, index) => (
        <Fragment key={index}>
          <Row
            title={skill.name ?? skill.id}
            detail={[handlerOf(skill), skill.patterns?.[0] ?? skill.description].filter(Boolean).join(' · ')}
            onOpen={() => setEditing({ skill, isNew: false })}
          >
            <IconButton
              size="small"
              icon={X}
              label={`Remove the skill ${skill.id}`}
              onClick={() => editTeam((team) => withSkill(team, id, index))}
            />
          </Row>
          <AdviceList advice={advice[index]} />
        </Fragment>
      ))}
      {(skills.length > 0 || routes) && <SkillTrial doc={doc} id={id} />}
      {editing && <SkillDialog {...props} {...editing} onClose={() => setEditing(undefined)} />}
    </Section>
  )
}
