import { useState } from 'react'
import { BINDINGS, type CardReport, DIALECTS } from '../../agents/domain/remote.ts'
import type { AgentDoc, TeamDoc } from '../../agents/domain/team.ts'
import { CardView } from '../remote/card-view.tsx'
import { inspectCard, tokenSlot } from '../remote/directory-store.ts'
import { dialectName, dialectOf, tokenAddress } from '../remote/remote-agent.ts'
import { TokenField } from '../remote/token-field.tsx'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { useTypedSecret } from '../settings/use-typed-secret.ts'
import { changeAgent } from '../team/agent-edits.ts'
import { DocField } from '../team/doc-field.tsx'
import { editTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, FieldRow } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import { showError } from '../ui/toast.tsx'
import { unlessDefault } from './agent-defaults.ts'
import { type AgentProps, Section } from './section.tsx'

const AS_CARD = { value: 'card', label: 'As its card says' } as const
const BINDING_OPTIONS = [AS_CARD, ...BINDINGS.map((value) => ({ value, label: value }))]
const DIALECT_OPTIONS = [AS_CARD, ...DIALECTS.map((value) => ({ value, label: dialectName(value) }))]

export function RemoteSection({ id, agent, url }: AgentProps & { url: string }) {
  const [report, setReport] = useState<CardReport>()
  const { act, busy, failure, clear } = useAction()
  const set = (fields: Partial<AgentDoc>) => editTeam((team) => changeAgent(team, id, fields))
  const optional = (field: 'tokenEnv' | 'endpoint') => (team: TeamDoc, typed: string) =>
    changeAgent(team, id, { [field]: typed.trim() || undefined })
  const address = tokenAddress(url, agent.endpoint)
  const close = () => setReport(undefined)
  const check = (
    <Button size="small" disabled={busy} onClick={() => act(() => inspectCard(url).then(setReport))}>
      {busy ? 'Asking…' : 'Check card'}
    </Button>
  )
  return (
    <Section title="Remote agent" action={check}>
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      <DocField
        label="Address"
        value={url}
        change={(team, typed) => {
          clear()
          return changeAgent(team, id, { url: typed.trim() })
        }}
      />
      <KeptToken key={address} address={address} />
      <DocField
        label="Or an environment variable"
        placeholder="MY_AGENT_TOKEN"
        value={agent.tokenEnv}
        change={optional('tokenEnv')}
      />
      <DocField label="Endpoint" placeholder={AS_CARD.label} value={agent.endpoint} change={optional('endpoint')} />
      <FieldRow>
        <Field label="Binding">
          <Select
            value={agent.binding ?? AS_CARD.value}
            options={BINDING_OPTIONS}
            onChange={(choice) => set({ binding: BINDINGS.find((binding) => binding === choice) })}
          />
        </Field>
        <Field label="Dialect">
          <Select
            value={dialectOf(agent) ?? AS_CARD.value}
            options={DIALECT_OPTIONS}
            onChange={(choice) => set({ dialect: unlessDefault(choice, AS_CARD.value) })}
          />
        </Field>
      </FieldRow>
      {report && (
        <Dialog title="Its card" widthPx={600} footer={<Button onClick={close}>Done</Button>} onClose={close}>
          <CardView report={report} endpoint={agent.endpoint} onEndpoint={(endpoint) => set({ endpoint })} />
        </Dialog>
      )}
    </Section>
  )
}

function KeptToken({ address }: { address: string }) {
  const token = useTypedSecret()
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        token.keep(tokenSlot(address)).catch(showError)
      }}
    >
      <TokenField
        address={address}
        value={token.text}
        onChange={token.setText}
        action={<Button type="submit">Keep</Button>}
      />
    </form>
  )
}
