import { useCallback, useState } from 'react'
import type { ModelSpec } from '../../agents/domain/model-spec.ts'
import { Refusal } from '../../agents/domain/refusal.ts'
import { api } from '../api.ts'
import { useLive } from '../run/use-live.ts'
import { useTeam } from '../team/team-store.ts'
import { type DraftErrors, draftOf, type ModelDraft, readDraft, readServer } from './model-draft.ts'
import { type Slot, useTypedSecret } from './use-typed-secret.ts'

export type ModelForm = ReturnType<typeof useModelForm>

/** The state that the parts of the model dialog share. */
export function useModelForm(initial: ModelSpec | null | undefined) {
  const [draft, setDraft] = useState(() => draftOf(initial))
  const key = useTypedSecret()
  const [errors, setErrors] = useState<DraftErrors>({})
  const [listed, setListed] = useState<{ server: string; ids: string[] | undefined }>()
  const offered = listed?.server === serverOf(draft) ? listed.ids : undefined

  /** A list is shown only while the form names the server that gave it. */
  function setOffered(ids: string[] | undefined, from = draft) {
    setListed({ server: serverOf(from), ids })
  }

  function change(fields: Partial<ModelDraft>) {
    setDraft((before) => ({ ...before, ...fields }))
    setErrors({})
  }

  /** The model, or just its server. Undefined, with the faults marked, if it has any. */
  function prepare(part: 'server' | 'model'): ModelSpec | undefined {
    const { model, errors } = part === 'server' ? readServer(draft) : readDraft(draft)
    setErrors(errors)
    if (model?.apiKeyEnv) requireConsent(model.apiKeyEnv)
    return model
  }

  return { draft, change, key, errors, prepare, offered, setOffered }
}

function serverOf({ provider, baseUrl }: ModelDraft): string {
  return `${provider} ${baseUrl}`
}

export function keySlot(model: ModelSpec): Slot {
  return {
    has: () => api.models.hasKey({ model: { ...model, apiKeyEnv: undefined } }),
    set: (key) => api.models.setKey({ model, key }),
  }
}

/** The dialog may have been filled from a stranger's team file, and Test would send the key that the file names. */
function requireConsent(envName: string): void {
  const pending = useTeam.getState().file?.consent ?? []
  if (pending.some(({ kind, text }) => kind === 'key' && text.includes(envName))) {
    const remedy = 'Review its request above the canvas first, or take the variable out.'
    throw new Refusal('needs-consent', `This team asks to send ${envName}, and you have not agreed. ${remedy}`)
  }
}

/** What the workbench knows of a model without calling its server. Undefined while the model is incomplete. */
export function useModelFact<Fact>(
  model: ModelSpec | undefined,
  ask: (model: ModelSpec) => Promise<Fact>,
): Fact | undefined {
  const json = model && JSON.stringify(model)
  const load = useCallback(async () => (json ? ask(JSON.parse(json)) : undefined), [json, ask])
  return useLive(json ?? '', load).data
}
