import { FlaskConical } from 'lucide-react'
import { useState } from 'react'
import type { ModelSpec } from '../../agents/domain/model-spec.ts'
import { Refusal } from '../../agents/domain/refusal.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { editTeam, flushTeam, isEditable, useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { showError } from '../ui/toast.tsx'
import { BuiltinChoice } from './builtin-choice.tsx'
import { Choice } from './choice.tsx'
import type { ModelDraft } from './model-draft.ts'
import { ModelPicker } from './model-picker.tsx'
import { NO_PRICE, PriceFields } from './price-fields.tsx'
import { ServerChoice } from './server-choice.tsx'
import { ServerFields } from './server-fields.tsx'
import styles from './settings.module.css'
import { closeDialog, type ModelTarget, saveSettings, useSettings } from './settings-store.ts'
import { freeModelName, withAgentModel, withModel } from './team-models.ts'
import { TestResult } from './test-result.tsx'
import { TuningFields } from './tuning-fields.tsx'
import { keySlot, useModelForm } from './use-model-form.ts'

const PLACES = [
  { value: 'default', label: 'My default model' },
  { value: 'team', label: 'A model of this team' },
] as const

/** What the dialog opens on. A model for one agent is the team's, unless there is no default yet. */
function startOf({ teamModel, forAgent }: ModelTarget): { place: 'default' | 'team'; model?: ModelSpec | null } {
  const defaultModel = useSettings.getState().settings?.defaultModel
  if (teamModel !== undefined) return { place: 'team', model: useTeam.getState().doc?.models?.[teamModel] }
  return forAgent && defaultModel ? { place: 'team' } : { place: 'default', model: defaultModel }
}

export function ModelDialog({ target }: { target: ModelTarget }) {
  const [start] = useState(() => startOf(target))
  const [place, setPlace] = useState(start.place)
  const form = useModelForm(start.model)
  const [tested, setTested] = useState<{ draft: ModelDraft; run: RunView }>()
  const testing = useAction()
  const saving = useAction()
  const editable = useTeam(isEditable)
  const replaced = useSettings(({ settings }) => settings?.defaultModel?.id)

  async function test() {
    setTested(undefined)
    saving.clear()
    const model = form.prepare('model')
    if (model) setTested({ draft: form.draft, run: await api.models.test({ model, key: form.key.secret }) })
  }

  async function save() {
    testing.clear()
    const model = form.prepare('model')
    if (!model) return
    if (!model.price && !(await api.models.quote({ model })).rates) throw new Refusal('no-price', NO_PRICE)
    if (place === 'team' && !editable)
      throw new Refusal('bad-team', 'Mend the team’s file first; it cannot be edited as it is.')
    await form.key.keep(keySlot(model))
    if (place === 'default') await saveSettings({ defaultModel: model })
    editTeam((doc) => {
      const name = place === 'team' ? target.teamModel || freeModelName(doc, model.id) : undefined
      const team = name ? withModel(doc, name, model) : doc
      return target.forAgent ? withAgentModel(team, target.forAgent, name) : team
    })
    closeDialog()
    if (place === 'team') await flushTeam().catch(showError)
  }

  const failure = saving.failure ?? testing.failure
  const footer = (
    <div className={styles.footer}>
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      {!failure && tested?.draft === form.draft && <TestResult run={tested.run} />}
      <div className={styles.buttons}>
        <Button
          icon={FlaskConical}
          disabled={testing.busy}
          title="Sends one short prompt"
          onClick={() => testing.act(test)}
        >
          {testing.busy ? 'Testing…' : 'Test'}
        </Button>
        <Button onClick={closeDialog}>Cancel</Button>
        <Button type="submit" variant="primary" disabled={saving.busy}>
          Save
        </Button>
      </div>
    </div>
  )
  const title = start.model ? `Edit ${target.teamModel ?? 'your default model'}` : 'Set up a model'
  return (
    <Dialog title={title} widthPx={540} footer={footer} onClose={closeDialog} onSubmit={() => saving.act(save)}>
      <ServerChoice form={form} />
      {form.draft.provider === 'builtin' ? (
        <BuiltinChoice form={form} />
      ) : (
        <>
          <ServerFields form={form} />
          <ModelPicker key={form.draft.preset.name + form.draft.baseUrl} form={form} />
          <PriceFields form={form} />
        </>
      )}
      <TuningFields form={form} />
      {!start.model && editable && (
        <div className={styles.group}>
          <Choice label="Save as" value={place} options={PLACES} onChange={setPlace} />
          <p className={styles.hint}>
            {place === 'team'
              ? 'Written to the team’s file, without the key. Pick it for an agent in the Agent tab.'
              : `For every agent that names no model, in all teams.${replaced ? ` It replaces ${replaced}.` : ''}`}
          </p>
        </div>
      )}
    </Dialog>
  )
}
