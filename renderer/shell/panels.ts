import { create } from 'zustand'
import { keep, kept } from '../connection/keepsakes.ts'
import { type BottomTab, type RightTab, showRightTab, useSelection } from './selection.ts'

const TABS = 'tabs'

/** Whether the lower panel covers the canvas. */
export const useMaximized = create<boolean>(() => false)

export const toggleMaximized = () => useMaximized.setState((maximized) => !maximized, true)
export const showCanvas = () => useMaximized.setState(false, true)

/** Brings back the tabs that were open. The inspector is not one, since it would come back empty. */
export function rememberTabs(): void {
  useSelection.setState(kept<{ rightTab: RightTab; bottomTab: BottomTab }>(TABS) ?? {})
  useSelection.subscribe(({ rightTab, bottomTab }, before) => {
    if (rightTab === before.rightTab && bottomTab === before.bottomTab) return
    keep(TABS, { rightTab: rightTab === 'agent' ? 'run' : rightTab, bottomTab })
  })
}

export function focusTab(tab: RightTab | BottomTab): void {
  const element = document.querySelector<HTMLElement>(`[role=tab][data-tab=${tab}]`)
  element?.focus()
  element?.click()
}

export function focusPrompt(): void {
  showRightTab('run')
  focusOnceDrawn('[data-composer]')
}

/** On its first field, or where it has none on the panel itself. */
export function focusInspector(): void {
  showRightTab('agent')
  focusOnceDrawn(
    '[data-inspector] :is(input:not([aria-hidden]), textarea, [role=combobox]):enabled',
    '[role=tabpanel]:has([data-inspector])',
  )
}

function focusOnceDrawn(...selectors: string[]): void {
  // Letters typed meanwhile must not act as the canvas's shortcuts.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur()
  requestAnimationFrame(() =>
    selectors
      .map((selector) => document.querySelector<HTMLElement>(selector))
      .find(Boolean)
      ?.focus(),
  )
}
