import { useReplay } from '../replay/replay-store.ts'
import { useComposer } from '../run/composer-store.ts'
import { useRun } from '../run/run-store.ts'
import { useSelection } from '../shell/selection.ts'
import { useClipboard } from '../team/clipboard.ts'
import { useSession } from '../team/team-session.ts'
import { useTeam } from '../team/team-store.ts'
import { isDialogOpen, useOpenDialogs } from '../ui/dialog.tsx'
import { type Command, isEnabled, isInScope, runCommand } from './command.ts'
import { COMMANDS, MENUS, teamCommands } from './command-list.ts'

const RECENT_TEAMS = 10
const GATHER_MS = 50
/** All that decides what is enabled. */
const STORES = [
  useTeam,
  useTeam.temporal,
  useSelection,
  useSession,
  useRun,
  useReplay,
  useComposer,
  useClipboard,
  useOpenDialogs,
]

function entryOf(command: Command) {
  const { id, label, keys, textRole } = command
  const enabled = !isDialogOpen() && isEnabled(command)
  return { id, label, keys: keys?.[0], enabled, textRole, editsText: textRole && !isInScope(command) }
}

function menuBar() {
  const submenu = teamCommands().slice(0, RECENT_TEAMS).map(entryOf)
  const recent = { id: 'recent', label: 'Open recent', enabled: submenu.length > 0, submenu }
  const bar = Object.fromEntries(
    Object.entries(MENUS).map(([title, groups]) => [title, groups.map((group) => group.map(entryOf))]),
  )
  const [opening = [], ...others] = bar.File ?? []
  return { ...bar, File: [[...opening, recent], ...others] }
}

/** Keeps the desktop's menu bar in step with the commands, and runs those that are chosen there. */
export function feedMenuBar(): void {
  const { desktop } = globalThis
  if (!desktop) return
  let sent = ''
  let isDue = false
  const refresh = () => {
    if (isDue) return
    isDue = true
    setTimeout(() => {
      isDue = false
      const bar = menuBar()
      const text = JSON.stringify(bar)
      if (text !== sent) desktop.showMenus(bar)
      sent = text
    }, GATHER_MS)
  }
  for (const store of STORES) store.subscribe(refresh)
  for (const type of ['focusin', 'focusout', 'selectionchange']) document.addEventListener(type, refresh)
  refresh()
  desktop.onCommand((id) => {
    const command = [...COMMANDS, ...teamCommands()].find((each) => each.id === id)
    if (command && !isDialogOpen()) void runCommand(command)
  })
}
