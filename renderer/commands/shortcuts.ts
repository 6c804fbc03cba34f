import { isDialogOpen } from '../ui/dialog.tsx'
import { isInScope, runCommand } from './command.ts'
import { COMMANDS } from './command-list.ts'
import { keysOf } from './keys.ts'
import { STEPS } from './step-commands.ts'

const BY_KEYS = new Map(
  [...COMMANDS, ...STEPS].flatMap((command) => (command.keys ?? []).map((keys) => [keys, command])),
)

export function listenForShortcuts(): void {
  addEventListener('keydown', (event) => {
    // A browser's autofill sends this event too, without a key.
    const keys = event instanceof KeyboardEvent && !event.defaultPrevented && !event.isComposing && keysOf(event)
    const command = keys && BY_KEYS.get(keys)
    if (!command || !isInScope(command)) return
    // Enter presses a button, and letters typed with the focus nowhere were meant for a field.
    if (keys === 'Enter' && event.target instanceof HTMLButtonElement) return
    if (/^(Shift\+)?.$/.test(keys) && event.target === document.body) return
    event.preventDefault()
    if (!isDialogOpen()) void runCommand(command, keys)
  })
}
