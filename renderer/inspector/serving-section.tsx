import { useState } from 'react'
import { CopyLine } from '../serving/copy-line.tsx'
import { sampleCall, samplePrompt, TOKEN_VARIABLE } from '../serving/sample-call.ts'
import { showServing, useServedHere } from '../serving/serving-store.ts'
import { Button } from '../ui/button.tsx'
import { AgentSwitch } from './agent-switch.tsx'
import styles from './inspector.module.css'
import { type AgentProps, Section } from './section.tsx'

export function ServingSection(props: AgentProps) {
  const served = useServedHere()
  const action = (
    <Button size="small" variant="ghost" onClick={() => showServing(true)}>
      {served ? 'Callers…' : 'Serve the team…'}
    </Button>
  )
  return (
    <Section title="Outside callers" action={action}>
      <AgentSwitch {...props} field="expose" label="Exposed" hint="Callers with a token may reach it." />
      {props.agent.expose !== false && (
        <>
          <AgentSwitch
            {...props}
            field="callersApprove"
            label="Callers may approve"
            hint="Where its output needs approval, the caller sees it and may give that. Otherwise only you do."
          />
          {served ? (
            <Addresses {...props} baseUrl={served.url} />
          ) : (
            <p className={styles.note}>Its address and a curl line appear here while this team is served.</p>
          )}
        </>
      )}
    </Section>
  )
}

function Addresses({ doc, id, baseUrl }: AgentProps & { baseUrl: string }) {
  const [idPrefix] = useState(() => crypto.randomUUID().slice(0, 8))
  const at = (path: string) => new URL(`/agents/${id}/${path}`, baseUrl).href
  return (
    <>
      <CopyLine label="Address" text={at('a2a')} />
      <CopyLine label="Agent card" text={at('.well-known/agent-card.json')} />
      <CopyLine label="curl line" text={sampleCall(baseUrl, id, samplePrompt(doc, id), idPrefix)} />
      <p className={styles.note}>
        First set <code>{TOKEN_VARIABLE}</code> to a caller’s token.
      </p>
    </>
  )
}
