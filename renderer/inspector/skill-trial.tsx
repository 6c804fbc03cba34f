import { useState } from 'react'
import { type Advice, type Trial, tryMessage } from '../../agents/domain/skill-advice.ts'
import { agentName, type TeamDoc } from '../../agents/domain/team.ts'
import { Notice } from '../run/notice.tsx'
import { agentOf } from '../team/agent-edits.ts'
import { Field, Input } from '../ui/field.tsx'
import styles from './inspector.module.css'

const ADVICE_SHOWN = 3

/** Shows, as a message is typed, what the agent would do with it. Nothing runs. */
export function SkillTrial({ doc, id }: { doc: TeamDoc; id: string }) {
  const [text, setText] = useState('')
  const trial = text.trim() ? tryMessage(doc, id, text) : undefined
  return (
    <>
      <Field label="Try a message">
        <Input
          placeholder="See which skill would take it"
          value={text}
          onChange={(event) => setText(event.target.value)}
          // In a dialog, Enter would save the skill.
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      </Field>
      {trial && (
        <div ref={reveal}>
          <Verdict doc={doc} id={id} trial={trial} />
        </div>
      )}
    </>
  )
}

/** The field is often the last thing in view. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}

function Verdict({ doc, id, trial }: { doc: TeamDoc; id: string; trial: Trial }) {
  if (trial.kind !== 'claimed') {
    return (
      <Notice tone="info">
        {agentOf(doc, id)?.model === 'none' ? 'It is rejected' : 'It goes to the model'}: {reasonOf(trial)}.
      </Notice>
    )
  }
  return (
    <Notice tone="ok">
      <strong>{trial.skill}</strong>
      {trial.agent !== id && ` of ${agentName(trial.agent, agentOf(doc, trial.agent))}`} takes it, with no model.
      {Object.entries(trial.input).map(([name, value]) => (
        <div key={name} className={styles.code}>
          {name} = {JSON.stringify(value)}
        </div>
      ))}
    </Notice>
  )
}

function reasonOf(trial: Exclude<Trial, { kind: 'claimed' }>): string {
  if (trial.kind === 'unmatched') return 'no pattern matches the whole message'
  const skills = new Intl.ListFormat('en').format(trial.skills.map((skill) => `“${skill}”`))
  return trial.kind === 'several'
    ? `it fits ${skills}, and only one skill may match`
    : `${skills} could split it into values in more than one way`
}

export function AdviceList({ advice = [] }: { advice?: Advice[] }) {
  if (advice.length === 0) return null
  return (
    <Notice tone="warn">
      {[...new Set(advice.slice(0, ADVICE_SHOWN).map(({ message }) => message))].map((message) => (
        <p key={message}>{message}</p>
      ))}
      {advice.length > ADVICE_SHOWN && <p>And {advice.length - ADVICE_SHOWN} more.</p>}
    </Notice>
  )
}
