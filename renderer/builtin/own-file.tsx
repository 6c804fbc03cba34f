import { FolderOpen } from 'lucide-react'
import { useCallback, useEffect, useState } from 'react'
import { fileSpec, formatSize } from '../../agents/domain/builtin.ts'
import type { ModelSpec } from '../../agents/domain/model-spec.ts'
import { api } from '../api.ts'
import { useLive } from '../run/use-live.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/field.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './builtin.module.css'

interface OwnFileProps {
  file: string | undefined
  canPick: boolean
  onChange: (spec: ModelSpec) => void
}

export function OwnFile({ file, canPick, onChange }: OwnFileProps) {
  const [typed, setTyped] = useState<string>()
  const [isTyping, setTyping] = useState(false)
  const text = file || isTyping ? (typed ?? file ?? '') : ''
  // A team file's own path may be relative to that file, so only what is entered here is looked at.
  const path = file && typed
  const inspect = useCallback(async () => (path ? api.builtin.inspect({ path }) : undefined), [path])
  const { data, error } = useLive(path ?? '', inspect, true)
  useEffect(() => {
    if (data && data.spec.file !== file) onChange(data.spec)
  }, [data, file, onChange])

  function enter(next: string | null) {
    if (next === null) return
    setTyped(next)
    onChange(fileSpec(next))
  }

  const hint = data
    ? `${data.spec.id}, ${formatSize(data.sizeBytes)}. The file stays where it is.`
    : 'An instruction-tuned model that can call tools works best.'
  return (
    <Field label="Or a GGUF file of your own" hint={hint} error={isTyping ? undefined : error}>
      <div className={styles.row}>
        <Input
          value={text}
          placeholder="The file’s full path"
          onChange={(event) => enter(event.target.value)}
          onFocus={() => {
            if (!file) setTyped(undefined)
            setTyping(true)
          }}
          onBlur={() => setTyping(false)}
        />
        {canPick && (
          <Button icon={FolderOpen} onClick={() => api.builtin.pick().then(enter, showError)}>
            Choose…
          </Button>
        )}
      </div>
    </Field>
  )
}
