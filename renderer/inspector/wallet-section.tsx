import { useRef } from 'react'
import { SITE } from '../../agents/domain/page.ts'
import type { AgentDoc, TeamDoc } from '../../agents/domain/team.ts'
import { agentOf, changeAgent } from '../team/agent-edits.ts'
import { DocField } from '../team/doc-field.tsx'
import { parseNumber, unlessEmpty, withFields } from '../team/fields.ts'
import { editTeam, flushTeam, useTeam } from '../team/team-store.ts'
import { Field, FieldRow } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import { showError } from '../ui/toast.tsx'
import { wakeForWallet } from '../wallets/wake-runs.ts'
import { WalletCell } from '../wallets/wallet-cell.tsx'
import { AGENT_DEFAULTS, unlessDefault } from './agent-defaults.ts'
import { type AgentProps, Section } from './section.tsx'

const PERIODS = [
  { value: 'day', label: 'Each day' },
  { value: 'month', label: 'Each month' },
  { value: 'total', label: 'In total' },
] as const

export function FeeField({ id, agent }: AgentProps) {
  return (
    <DocField
      label="Fee ($)"
      hint="Its sender pays, per task."
      value={agent.fee}
      placeholder={String(AGENT_DEFAULTS.fee)}
      change={(team, typed) => changeAgent(team, id, { fee: parseNumber(typed) })}
    />
  )
}

export function WalletSection(props: AgentProps) {
  const { id, agent } = props
  const budget = agent.wallet?.budget ?? AGENT_DEFAULTS.wallet.budget
  const budgetBefore = useRef(budget)
  const change = (team: TeamDoc, fields: NonNullable<AgentDoc['wallet']>) =>
    changeAgent(team, id, { wallet: unlessEmpty(withFields(agentOf(team, id)?.wallet ?? {}, fields)) })

  function wake() {
    const path = useTeam.getState().file?.path
    if (path)
      flushTeam()
        .then(() => wakeForWallet(path, id))
        .catch(showError)
  }

  // Not while it is typed: on the way to a small budget, an empty field stands for the default one.
  function budgetTyped() {
    if (budget > budgetBefore.current) wake()
    budgetBefore.current = budget
  }

  return (
    <Section title="Wallet">
      <WalletCell agent={id} />
      <FieldRow>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears the events of the field inside it */}
        <div
          onFocus={() => {
            budgetBefore.current = budget
          }}
          onBlur={budgetTyped}
          onKeyDown={({ key }) => key === 'Enter' && budgetTyped()}
        >
          <DocField
            label="Budget ($)"
            value={agent.wallet?.budget}
            placeholder={String(AGENT_DEFAULTS.wallet.budget)}
            change={(team, typed) => change(team, { budget: parseNumber(typed) })}
          />
        </div>
        <Field label="Period">
          <Select
            value={agent.wallet?.period ?? AGENT_DEFAULTS.wallet.period}
            options={PERIODS}
            onChange={(period) => {
              editTeam((team) => change(team, { period: unlessDefault(period, AGENT_DEFAULTS.wallet.period) }))
              wake()
            }}
          />
        </Field>
      </FieldRow>
      <FieldRow>
        <DocField
          label="Owner"
          hint="Who the ledger bills."
          value={agent.wallet?.owner}
          placeholder={agent.page ? SITE : AGENT_DEFAULTS.wallet.owner}
          change={(team, typed) => change(team, { owner: typed.trim() || undefined })}
        />
        <FeeField {...props} />
      </FieldRow>
    </Section>
  )
}
