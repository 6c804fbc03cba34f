import { ContextMenu as BaseContext } from '@base-ui/react/context-menu'
import { Menu as Base } from '@base-ui/react/menu'
import type { LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import styles from './popup.module.css'

export function Menu({ trigger, children }: { trigger: ReactElement; children: ReactNode }) {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner align="start" sideOffset={4}>
          <Base.Popup className={styles.popup}>{children}</Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  )
}

/** Opens on a right click anywhere in `area`. */
export function ContextMenu({
  area,
  disabled,
  children,
}: {
  area: ReactElement
  disabled?: boolean
  children: ReactNode
}) {
  return (
    <BaseContext.Root disabled={disabled}>
      <BaseContext.Trigger render={area} />
      <BaseContext.Portal>
        <BaseContext.Positioner>
          <BaseContext.Popup className={styles.popup}>{children}</BaseContext.Popup>
        </BaseContext.Positioner>
      </BaseContext.Portal>
    </BaseContext.Root>
  )
}

interface MenuItemProps {
  icon?: LucideIcon
  /** Shown at the right, such as a shortcut. */
  hint?: string
  title?: string
  disabled?: boolean
  onClick: () => void
  children: ReactNode
}

export function MenuItem({ icon: Icon, hint, onClick, children, ...rest }: MenuItemProps) {
  return (
    <Base.Item className={styles.item} onClick={() => onClick()} {...rest}>
      <span className={styles.mark}>{Icon && <Icon size={14} aria-hidden />}</span>
      <span className={styles.text}>{children}</span>
      {hint && (
        <span className={styles.hint} aria-hidden>
          {hint}
        </span>
      )}
    </Base.Item>
  )
}

export function MenuSeparator() {
  return <Base.Separator className={styles.separator} />
}
