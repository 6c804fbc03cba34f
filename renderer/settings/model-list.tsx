import { Pencil, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ModelSpec } from '../../agents/domain/model-spec.ts'
import { exactUsd } from '../../agents/domain/money.ts'
import { agentName } from '../../agents/domain/team.ts'
import { readDollars } from '../ledger/dollars.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { editTeam, isEditable, useTeam } from '../team/team-store.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/field.tsx'
import { showError } from '../ui/toast.tsx'
import { wakeForMonthlyCap } from '../wallets/wake-runs.ts'
import { PriceBook } from './price-book.tsx'
import styles from './settings.module.css'
import { closeDialog, openModelDialog, saveSettings, useSettings } from './settings-store.ts'
import { agentsUsing, withoutModel } from './team-models.ts'

export function ModelList() {
  const settings = useSettings((state) => state.settings)
  const doc = useTeam((state) => (isEditable(state) ? state.doc : null))
  const [typedCap, setTypedCap] = useState<string>()
  const { act, failure } = useAction()
  if (!settings) return null

  /** Leaving by any way but Close keeps a cap that was typed. */
  const saveCapThen = (next: () => void) =>
    act(async () => {
      const monthlyCapNano = typedCap === undefined ? settings.monthlyCapNano : readDollars(typedCap, 0)
      if (monthlyCapNano !== settings.monthlyCapNano) await saveSettings({ monthlyCapNano })
      next()
      if (monthlyCapNano > settings.monthlyCapNano) await wakeForMonthlyCap().catch(showError)
    })
  const edit = (teamModel?: string) => saveCapThen(() => openModelDialog({ teamModel }))

  const footer = <Button type="submit">{typedCap === undefined ? 'Done' : 'Save the cap'}</Button>
  return (
    <Dialog
      title="Models and spending"
      widthPx={540}
      footer={footer}
      onClose={closeDialog}
      onSubmit={() => saveCapThen(closeDialog)}
    >
      <Section title="Your default model" hint="For every agent that names no model, in all teams.">
        {settings.defaultModel ? (
          <ModelRow
            name={settings.defaultModel.id}
            model={settings.defaultModel}
            effect="Agents that name no model cannot run until you set up another."
            onEdit={() => edit()}
            onRemove={() => saveSettings({ defaultModel: null }).catch(showError)}
          />
        ) : (
          <Button variant="primary" icon={Plus} onClick={() => edit()}>
            Set up a model
          </Button>
        )}
      </Section>
      {doc && (
        <Section title={`Models of ${doc.name}`} hint="Kept in the team’s file, without their keys.">
          {Object.entries(doc.models ?? {}).map(([name, model]) => {
            const users = agentsUsing(doc, name).map((id) => agentName(id, doc.agents?.[id]))
            return (
              <ModelRow
                key={name}
                name={name}
                model={model}
                effect={users.length ? `${users.join(', ')} will use your default model.` : 'No agent uses it.'}
                onEdit={() => edit(name)}
                onRemove={() => editTeam((team) => withoutModel(team, name))}
              />
            )
          })}
          <Button icon={Plus} onClick={() => edit('')}>
            Add a team model
          </Button>
        </Section>
      )}
      <Section title="Prices" hint="A price in a team file comes first, then your override, then the catalogue.">
        <PriceBook />
      </Section>
      <Field
        label="Monthly cap ($)"
        hint="For all teams together. A call that could pass it waits for you."
        error={failure?.message}
      >
        <Input
          className={styles.cap}
          inputMode="decimal"
          value={typedCap ?? exactUsd(settings.monthlyCapNano)}
          onChange={(event) => setTypedCap(event.target.value)}
        />
      </Field>
    </Dialog>
  )
}

function Section({ title, hint, children }: { title: string; hint: string; children: ReactNode }) {
  return (
    <section className={styles.section} aria-label={title}>
      <div>
        <h3>{title}</h3>
        <p className={styles.hint}>{hint}</p>
      </div>
      {children}
    </section>
  )
}

interface ModelRowProps {
  name: string
  model: ModelSpec
  /** What removing it does. */
  effect: string
  onEdit: () => void
  onRemove: () => void
}

function ModelRow({ name, model: { id, provider, baseUrl, price }, effect, onEdit, onRemove }: ModelRowProps) {
  const [removing, setRemoving] = useState(false)
  const rates =
    typeof price === 'object'
      ? `$${price.input} in, $${price.output} out per million tokens`
      : (price ?? (provider === 'builtin' ? 'free' : 'catalogue price, unless overridden'))
  const confirm = (
    <div className={styles.inline}>
      <Button size="small" variant="danger" onClick={onRemove}>
        Remove
      </Button>
      <Button size="small" variant="ghost" onClick={() => setRemoving(false)}>
        Keep
      </Button>
    </div>
  )
  return (
    <>
      <div className={styles.model}>
        <div>
          <strong>{name}</strong>
          <p className={styles.hint}>{[id !== name && id, baseUrl ?? provider, rates].filter(Boolean).join(' · ')}</p>
        </div>
        <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(true)} />
      </div>
      {removing && (
        <Notice tone="warn" action={confirm}>
          {effect}
        </Notice>
      )}
    </>
  )
}
