import { useState } from 'react'
import { formatCost, type Spend } from '../../agents/domain/cost.ts'
import type { Figures, LedgerFilter } from '../../agents/domain/ledger-views.ts'
import { type ModelSpec, PROVIDERS } from '../../agents/domain/model-spec.ts'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useSettings } from '../settings/settings-store.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import { Cost } from './amount.tsx'
import { doubts } from './ledger-lines.ts'
import { useNames } from './names.ts'
import styles from './table.module.css'
import { useQuery } from './use-query.ts'

const TYPED = 'typed'
const FORM = 'Write it as provider/id, such as openai/gpt-5-mini. The provider is openai, anthropic or google.'
const { whatIf } = api.ledger

function readModel(text: string): ModelSpec | undefined {
  const [, prefix, id] = /^([^/]+)\/\s*(.+)$/.exec(text.trim()) ?? []
  const provider = PROVIDERS.find((known) => known === prefix?.trim().toLowerCase())
  return provider && id ? { provider, id } : undefined
}

export function WhatIfDialog(props: { filter: LedgerFilter; total: Figures; onClose: () => void }) {
  const { filter, total, onClose } = props
  const teamModels = useTeam(({ doc }) => doc?.models)
  const defaultModel = useSettings(({ settings }) => settings?.defaultModel)
  const known = [
    ...(defaultModel ? [{ value: 'default', label: `${defaultModel.id} (default)`, model: defaultModel }] : []),
    ...Object.entries(teamModels ?? {}).map(([name, model]) => ({
      value: `team:${name}`,
      label: `${model.id} (${name})`,
      model,
    })),
  ]
  const [choice, setChoice] = useState(TYPED)
  const [text, setText] = useState('')
  const [sent, setSent] = useState<string>()
  const model = choice === TYPED ? readModel(sent ?? '') : known.find(({ value }) => value === choice)?.model
  const footer = (
    <>
      <Button onClick={onClose}>Done</Button>
      {choice === TYPED && (
        <Button type="submit" variant="primary">
          Reprice
        </Button>
      )}
    </>
  )
  return (
    <Dialog
      title="What if another model had done it?"
      description="The tokens in view, at another model’s rates. An estimate: another model counts and answers differently."
      widthPx={540}
      footer={footer}
      onClose={onClose}
      onSubmit={() => setSent(text)}
    >
      {known.length > 0 && (
        <Field label="Model">
          <Select value={choice} options={[...known, { value: TYPED, label: 'Another model' }]} onChange={setChoice} />
        </Field>
      )}
      {choice === TYPED && (
        <Field label="Provider and id" error={sent !== undefined && !model ? FORM : undefined}>
          <Input placeholder="openai/gpt-5-mini" value={text} onChange={({ target }) => setText(target.value)} />
        </Field>
      )}
      {model && <Estimate filter={filter} model={model} />}
      {model && doubts(total) && <p className={styles.quiet}>Calls in the actual cost: {doubts(total)}.</p>}
    </Dialog>
  )
}

function Estimate({ filter, model }: { filter: LedgerFilter; model: ModelSpec }) {
  const { data, error } = useQuery(whatIf, { filter, model })
  const nameOf = useNames(filter)
  if (error) return <Notice tone="danger">{error}</Notice>
  if (!data) return null
  const row = (name: string, actual: Pick<Spend, 'costNano' | 'basis'>, estimateNano: number, key = name) => (
    <tr key={key}>
      <th scope="row" data-words>
        {name}
      </th>
      <td>
        <Cost of={actual} />
      </td>
      <td>{formatCost({ costNano: estimateNano, basis: 'estimated' })}</td>
      <td className={styles.quiet}>{difference(actual, estimateNano)}</td>
    </tr>
  )
  return (
    <>
      <table className={styles.table} aria-label="Estimate">
        <thead>
          <tr>
            {['Agent', 'Actual', 'Estimate', 'Difference'].map((name, index) => (
              <th key={name} scope="col" data-words={index === 0 || undefined}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {data.lines.map(({ agent, actual, estimateNano }) =>
            row(nameOf('agent', agent), actual, estimateNano, agent),
          )}
        </tbody>
        <tfoot>{row('Total', data.actual, data.estimateNano)}</tfoot>
      </table>
      <p className={styles.quiet}>At the rates of {data.matched ?? model.id}.</p>
    </>
  )
}

function difference({ costNano, basis }: Pick<Spend, 'costNano' | 'basis'>, estimateNano: number): string {
  if (basis === 'unknown') return 'unknown'
  if (estimateNano === costNano) return 'the same'
  const amount = formatCost({ costNano: Math.abs(estimateNano - costNano), basis: 'estimated' })
  return `${amount} ${estimateNano > costNano ? 'more' : 'less'}`
}
