import { Users } from 'lucide-react'
import { openTeam, shortPath, useSession } from '../team/team-session.ts'
import { teamPath } from '../team/team-store.ts'
import type { Command } from './command.ts'
import * as edit from './edit-commands.ts'
import * as file from './file-commands.ts'
import * as run from './run-commands.ts'
import * as view from './view-commands.ts'

/** Every command, by menu and group. */
export const MENUS: Record<'File' | 'Edit' | 'View' | 'Run' | 'Help', Command[][]> = {
  File: [
    [file.NEW_TEAM, file.OPEN_TEAM],
    [file.SAVE, file.TEAM_SETTINGS, file.VERSIONS, file.FORGET_TEAM],
    [file.MODELS, file.SERVING, file.DATA_FOLDER],
  ],
  Edit: [
    [edit.UNDO, edit.REDO],
    [edit.CUT, edit.COPY, edit.PASTE, edit.DUPLICATE, edit.DELETE, edit.SELECT_ALL],
    [edit.ADD, edit.CONNECT, edit.THEN],
    [edit.INSPECT, edit.RENAME, edit.MAKE_ENTRY, edit.SAVE_AGENT, edit.TIDY],
  ],
  View: [[view.PALETTE, view.INBOX], view.GO_TO, [view.MAXIMIZE, ...view.ZOOMS]],
  Run: [
    [run.WRITE_PROMPT, run.SEND, run.STOP, run.NEW_CONVERSATION],
    [run.TRY_ALONE, run.REPLAY, run.LEAVE_REPLAY],
  ],
  Help: [[view.SHORTCUTS]],
}

export const COMMANDS = Object.values(MENUS).flat(2)

/** One for each listed team, the latest first. Teams of the same name are told apart by their files. */
export function teamCommands(): Command[] {
  const { teams } = useSession.getState()
  return teams.map(({ path, name }) => ({
    id: `team:${path}`,
    label: teams.some((other) => other.name === name && other.path !== path) ? `${name} (${shortPath(path)})` : name,
    icon: Users,
    enabled: () => path !== teamPath(),
    run: () => openTeam(path),
  }))
}
