import type { LucideIcon } from 'lucide-react'
import type { ComponentProps } from 'react'
import styles from './button.module.css'

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'danger' | 'ghost'
  size?: 'normal' | 'small'
  icon?: LucideIcon
}

export function Button({ variant = 'plain', size, icon: Icon, className = '', children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`${styles.button} ${className}`} data-variant={variant} data-size={size} {...rest}>
      {Icon && <Icon size={14} aria-hidden />}
      {children}
    </button>
  )
}

/** `label` is both its accessible name and its tooltip. */
export function IconButton({ label, className = '', ...rest }: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <Button variant="ghost" aria-label={label} title={label} className={`${styles.square} ${className}`} {...rest} />
  )
}
