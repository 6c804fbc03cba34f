import { Field as Base } from '@base-ui/react/field'
import { Switch as BaseSwitch } from '@base-ui/react/switch'
import type { ComponentProps, ReactNode } from 'react'
import styles from './field.module.css'

interface FieldProps {
  label: string
  hint?: ReactNode
  error?: string
  children: ReactNode
}

/** Names and describes the one Input, Textarea or Select inside it. */
export function Field({ label, hint, error, children }: FieldProps) {
  return (
    <Base.Root className={styles.field} invalid={Boolean(error)}>
      <Base.Label className={styles.label}>{label}</Base.Label>
      {children}
      {error ? (
        <Base.Error match role="alert" className={styles.error}>
          {error}
        </Base.Error>
      ) : (
        hint && <Base.Description className={styles.hint}>{hint}</Base.Description>
      )}
    </Base.Root>
  )
}

export function Input({ className = '', ...rest }: ComponentProps<'input'>) {
  return <Base.Control className={`${styles.input} ${className}`} spellCheck={false} autoComplete="off" {...rest} />
}

/** Grows with its text. */
export function Textarea({ className = '', value, ...rest }: ComponentProps<'textarea'>) {
  return (
    <Base.Control
      value={value}
      render={<textarea className={`${styles.input} ${styles.area} ${className}`} {...rest} />}
    />
  )
}

interface SwitchProps {
  label: string
  hint?: string
  checked: boolean
  onChange: (checked: boolean) => void
}

/** The switch alone. `label` is its accessible name, where no Switch gives it one. */
export function Toggle({ label, checked, onChange }: Pick<SwitchProps, 'checked' | 'onChange'> & { label?: string }) {
  return (
    <BaseSwitch.Root
      nativeButton
      render={<button type="button" />}
      className={styles.track}
      aria-label={label}
      checked={checked}
      onCheckedChange={(next) => onChange(next)}
    >
      <BaseSwitch.Thumb className={styles.thumb} />
    </BaseSwitch.Root>
  )
}

export function Switch({ label, hint, checked, onChange }: SwitchProps) {
  return (
    <Base.Root className={styles.toggle}>
      <Base.Label>{label}</Base.Label>
      <Toggle checked={checked} onChange={onChange} />
      {hint && <Base.Description className={styles.hint}>{hint}</Base.Description>}
    </Base.Root>
  )
}

/** Fields side by side, in equal columns. */
export function FieldRow({ children }: { children: ReactNode }) {
  return <div className={styles.row}>{children}</div>
}
