import type { ModelSpec } from '../../agents/domain/model-spec.ts'

interface BuiltinFieldsProps {
  value: ModelSpec | undefined
  onChange: (spec: ModelSpec) => void
}

export function BuiltinFields({ value }: BuiltinFieldsProps) {
  return <p>{value?.id}</p>
}
