import { BuiltinFields } from '../builtin/builtin-fields.tsx'
import { Notice } from '../run/notice.tsx'
import type { ModelForm } from './use-model-form.ts'

export function BuiltinChoice({ form: { draft, change, errors } }: { form: ModelForm }) {
  return (
    <>
      <BuiltinFields
        value={draft.id ? { provider: 'builtin', id: draft.id, file: draft.file } : undefined}
        onChange={({ id, file }) => change({ id, file })}
      />
      {errors.id && <Notice tone="danger">{errors.id}</Notice>}
    </>
  )
}
