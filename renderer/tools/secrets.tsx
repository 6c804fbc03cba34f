import { useCallback } from 'react'
import type { ToolSecret } from '../../agents/domain/tool-spec.ts'
import { api } from '../api.ts'
import { announceChange } from '../run/changes.ts'
import { useLive } from '../run/use-live.ts'
import { useSession } from '../team/team-session.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/field.tsx'
import { savedTool } from './tool-commands.ts'
import styles from './tools.module.css'

/** Empty for a tool that is not saved yet. */
export function useToolSecrets(id?: string): ToolSecret[] {
  const load = useCallback(async () => (id === undefined ? [] : api.tools.secrets(await savedTool(id))), [id])
  return useLive(id ?? '', load).data ?? []
}

/** An empty value removes the secret. */
export async function keepSecrets(id: string, values: Record<string, string>): Promise<void> {
  const tool = await savedTool(id)
  for (const [name, value] of Object.entries(values)) await api.tools.setSecret({ ...tool, name, value: value.trim() })
  announceChange()
}

export function useWhereKept(): string {
  return useSession(({ info }) => info?.keychain)
    ? 'Kept in the system’s keychain, never in the team file.'
    : 'Never written to the team file. There is no keychain here, so it lasts until you quit.'
}

interface SecretFieldProps {
  label: string
  secret?: ToolSecret
  value: string
  onChange: (value: string) => void
  onForget: () => void
}

export function SecretField({ label, secret, value, onChange, onForget }: SecretFieldProps) {
  const where = useWhereKept()
  if (secret?.source === 'environment') {
    return (
      <p className={styles.note}>
        <code>{secret.name}</code> comes from the environment
        {secret.isSet ? '.' : ', where it is not set. Set it, then start Switchboard again.'}
      </p>
    )
  }
  return (
    <Field label={label} hint={where}>
      <div className={styles.inline}>
        <Input
          type="password"
          placeholder={secret?.isSet ? 'Set; type to replace it' : 'Not set yet'}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
        {secret?.isSet && !value && <Button onClick={onForget}>Forget</Button>}
      </div>
    </Field>
  )
}
