import { type ModelSpec, VENDORS } from '../../agents/domain/model-spec.ts'
import { api } from '../api.ts'
import { announceChange } from '../run/changes.ts'
import { useLive } from '../run/use-live.ts'
import { Field, FieldRow, Input } from '../ui/field.tsx'
import { showError } from '../ui/toast.tsx'
import { readServer, withAddress } from './model-draft.ts'
import styles from './settings.module.css'
import { keySlot, type ModelForm, useModelFact } from './use-model-form.ts'

const hasKey = (model: ModelSpec) => api.models.hasKey({ model })
const appInfo = () => api.app.info()

export function ServerFields({ form: { draft, change, key, errors } }: { form: ModelForm }) {
  const server = readServer({ ...draft, apiKeyEnv: '' }).model
  const kept = useModelFact(server, hasKey)
  const keychain = useLive('app', appInfo, true).data?.keychain
  const vendor = VENDORS[draft.provider]

  function forgetKey() {
    if (server) keySlot(server).set('').then(announceChange, showError)
  }

  return (
    <>
      <Field label="Address" hint={draft.preset.hint} error={errors.baseUrl}>
        <Input
          inputMode="url"
          placeholder={vendor?.origin ?? 'https://example.com/v1'}
          value={draft.baseUrl}
          onChange={(event) => change(withAddress(draft, event.target.value))}
        />
      </Field>
      <div className={styles.group}>
        <FieldRow>
          <Field label="API key">
            <Input
              type="password"
              placeholder={kept ? 'Kept; type to replace it' : draft.preset.local ? 'Not needed' : 'Paste the key'}
              value={key.text}
              onChange={(event) => key.setText(event.target.value)}
            />
          </Field>
          <Field label="Or an environment variable" error={errors.apiKeyEnv}>
            <Input
              placeholder={(!draft.baseUrl && vendor?.variables[0]) || 'MY_MODEL_KEY'}
              value={draft.apiKeyEnv}
              onChange={(event) => change({ apiKeyEnv: event.target.value })}
            />
          </Field>
        </FieldRow>
        <p className={styles.hint} data-warn={(keychain === false && (kept || key.text !== '')) || undefined}>
          {keychain === false
            ? 'There is no keychain here, so a typed key lasts only until Switchboard quits. To keep one, name an environment variable that holds it.'
            : 'A key goes to the system’s keychain, never into a team file, and is sent to this address only.'}{' '}
          {kept && server && (
            <button
              type="button"
              className={styles.link}
              onClick={key.text ? () => key.keep(keySlot(server)).catch(showError) : forgetKey}
            >
              {key.text ? 'Replace the kept key' : 'Forget the key'}
            </button>
          )}
        </p>
      </div>
    </>
  )
}
