import { EFFORTS } from '../../agents/domain/model-spec.ts'
import { Field, FieldRow, Input } from '../ui/field.tsx'
import { Choice } from './choice.tsx'
import type { ModelForm } from './use-model-form.ts'

const REASONING = (['auto', ...EFFORTS] as const).map((value) => ({
  value,
  label: value.replace(/^./, (first) => first.toUpperCase()),
}))

export function TuningFields({ form: { draft, change, errors } }: { form: ModelForm }) {
  return (
    <FieldRow>
      <Field label="Context size (tokens)" error={errors.contextTokens}>
        <Input
          placeholder="Automatic"
          value={draft.contextTokens}
          onChange={(event) => change({ contextTokens: event.target.value })}
        />
      </Field>
      {draft.provider !== 'builtin' && (
        <Choice
          label="Reasoning"
          value={draft.reasoning ?? 'auto'}
          options={REASONING}
          onChange={(effort) => change({ reasoning: effort === 'auto' ? undefined : effort })}
        />
      )}
    </FieldRow>
  )
}
