import { type ReactNode, useCallback } from 'react'
import { announceChange } from '../run/changes.ts'
import { useLive } from '../run/use-live.ts'
import { useSession } from '../team/team-session.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/field.tsx'
import { showError } from '../ui/toast.tsx'
import { tokenSlot } from './directory-store.ts'
import styles from './remote.module.css'

interface TokenFieldProps {
  /** The token is kept for this address's origin. */
  address: string
  value: string
  onChange: (value: string) => void
  /** Goes beside the field while something is typed. */
  action?: ReactNode
}

export function TokenField({ address, value, onChange, action }: TokenFieldProps) {
  const origin = URL.parse(address)?.origin ?? address
  const load = useCallback(() => tokenSlot(origin).has(), [origin])
  const kept = useLive(origin, load).data
  const lasting = useSession(({ info }) => info?.keychain)
  const where = lasting ? 'Kept in the system’s keychain' : 'There is no keychain here, so it lasts until you quit'
  return (
    <Field label="Token" hint={`Sent to ${origin} only. ${where}.`}>
      <div className={styles.inline}>
        <Input
          type="password"
          placeholder={kept ? 'Kept; type to replace it' : 'If it needs one'}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
        {value.trim()
          ? action
          : kept && <Button onClick={() => tokenSlot(origin).set('').then(announceChange, showError)}>Forget</Button>}
      </div>
    </Field>
  )
}
