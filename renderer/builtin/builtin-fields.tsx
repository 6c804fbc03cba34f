import { useEffect } from 'react'
import type { ModelSpec } from '../../agents/domain/model-spec.ts'
import styles from './builtin.module.css'
import { ListingCard } from './listing-card.tsx'
import { OwnFile } from './own-file.tsx'
import { useListings } from './use-listings.ts'

interface BuiltinFieldsProps {
  value: ModelSpec | undefined
  onChange: (spec: ModelSpec) => void
}

export function BuiltinFields({ value, onChange }: BuiltinFieldsProps) {
  const { models = [], canPick = false, refresh } = useListings()
  const choose = (spec: ModelSpec) => onChange({ ...spec, contextTokens: value?.contextTokens })
  const readyId = models.find(({ state }) => state === 'ready')?.id
  const isUnset = !value?.id && !value?.file
  useEffect(() => {
    if (isUnset && readyId) onChange({ provider: 'builtin', id: readyId })
  }, [isUnset, readyId, onChange])

  return (
    <div className={styles.fields}>
      {models.map((model) => (
        <ListingCard
          key={model.id}
          model={model}
          isChosen={value?.id === model.id && !value.file}
          onChoose={() => choose({ provider: 'builtin', id: model.id })}
          refresh={refresh}
        />
      ))}
      <OwnFile file={value?.file} canPick={canPick} onChange={choose} />
    </div>
  )
}
