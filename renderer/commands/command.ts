import type { LucideIcon } from 'lucide-react'
import { isDialogOpen } from '../ui/dialog.tsx'
import { isTextField } from '../ui/text-field.ts'
import { showError } from '../ui/toast.tsx'
import { formatKeys } from './keys.ts'

/** One thing that the user can do. The menus, the shortcuts, their overview and the command palette all come from these. */
export interface Command {
  id: string
  label: string
  icon?: LucideIcon
  /** The first is the one that menus show. */
  keys?: string[]
  /** Where its keys work, if not in the whole window. */
  scope?: 'canvas' | 'outside-fields'
  /** What the same keys and menu item do to text, outside that scope. */
  textRole?: 'undo' | 'redo' | 'cut' | 'copy' | 'paste' | 'selectAll'
  enabled?: () => boolean
  /** `keys` are those that were pressed, if any. */
  run: (keys?: string) => unknown
}

export function isEnabled({ enabled }: Command): boolean {
  return enabled?.() ?? true
}

/** Fields, dialogs and menus keep their keys, and other panels their copy and select all. */
export function isInScope({ scope }: Command): boolean {
  if (!scope) return true
  const focus = document.activeElement ?? document.body
  if (isDialogOpen() || isTextField(focus) || focus.closest('[role=menu], [role=listbox]')) return false
  if (scope === 'outside-fields') return true
  return focus === document.body ? !getSelection()?.toString() : focus.closest('[data-canvas]') !== null
}

export async function runCommand(command: Command, keys?: string): Promise<void> {
  try {
    if (isEnabled(command)) await command.run(keys)
  } catch (error) {
    showError(error)
  }
}

export function keysHint({ keys: [first] = [] }: Command): string | undefined {
  return first && formatKeys(first)
}
