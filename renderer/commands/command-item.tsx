import { MenuItem } from '../ui/menu.tsx'
import { type Command, isEnabled, keysHint, runCommand } from './command.ts'

/** A command in one of the window's own menus. */
export function CommandItem({ command }: { command: Command }) {
  return (
    <MenuItem
      icon={command.icon}
      hint={keysHint(command)}
      disabled={!isEnabled(command)}
      onClick={() => runCommand(command)}
    >
      {command.label}
    </MenuItem>
  )
}
