import { Tabs as Base } from '@base-ui/react/tabs'
import type { ReactNode } from 'react'
import styles from './tabs.module.css'

interface TabsProps<Value extends string> {
  label: string
  value: Value
  onChange: (value: Value) => void
  onPress?: () => void
  /** `keepMounted` keeps a hidden tab's state, such as a half-typed prompt. */
  tabs: { value: Value; label: string; content: ReactNode; keepMounted?: boolean }[]
}

/** Fills its parent. A tab's content gets a flex column of the remaining height, without padding. */
export function Tabs<Value extends string>({ label, value, onChange, onPress, tabs }: TabsProps<Value>) {
  return (
    <Base.Root className={styles.tabs} value={value} onValueChange={onChange}>
      <Base.List className={styles.list} aria-label={label} activateOnFocus>
        {tabs.map((tab) => (
          <Base.Tab key={tab.value} value={tab.value} className={styles.tab} data-tab={tab.value} onClick={onPress}>
            {tab.label}
          </Base.Tab>
        ))}
      </Base.List>
      {tabs.map((tab) => (
        <Base.Panel key={tab.value} value={tab.value} keepMounted={tab.keepMounted} className={styles.panel}>
          {tab.content}
        </Base.Panel>
      ))}
    </Base.Root>
  )
}
