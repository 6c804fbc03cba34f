import { Select as Base } from '@base-ui/react/select'
import { Check, ChevronDown } from 'lucide-react'
import styles from './popup.module.css'

interface SelectProps<Value extends string> {
  /** Its accessible name, where no Field gives it one. */
  label?: string
  value: Value | null
  options: readonly { value: Value; label: string; disabled?: boolean }[]
  onChange: (value: Value) => void
  placeholder?: string
  /** `ghost` has no frame, for toolbars. */
  variant?: 'plain' | 'ghost'
}

export function Select<Value extends string>({
  label,
  value,
  options,
  onChange,
  placeholder,
  variant,
}: SelectProps<Value>) {
  return (
    <Base.Root<Value> items={options} value={value} onValueChange={(next) => next === null || onChange(next)}>
      <Base.Trigger className={styles.trigger} aria-label={label} data-variant={variant}>
        <Base.Value className={styles.text} placeholder={placeholder} />
        <ChevronDown size={14} aria-hidden />
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner align="start" sideOffset={4} alignItemWithTrigger={false}>
          <Base.Popup className={styles.popup}>
            {options.map((option) => (
              <Base.Item key={option.value} value={option.value} disabled={option.disabled} className={styles.item}>
                <span className={styles.mark}>{option.value === value && <Check size={14} aria-hidden />}</span>
                <Base.ItemText className={styles.text}>{option.label}</Base.ItemText>
              </Base.Item>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  )
}
