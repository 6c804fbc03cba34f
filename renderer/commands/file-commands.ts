import { Cpu, Database, FolderOpen, History, ListX, PhoneIncoming, Plus, Save, Settings2 } from 'lucide-react'
import { showServing } from '../serving/serving-store.ts'
import { openModelList } from '../settings/settings-store.ts'
import { chooseTeamFile, forgetTeam, showDialog } from '../team/team-session.ts'
import { flushTeam, teamPath } from '../team/team-store.ts'
import type { Command } from './command.ts'
import { canEdit } from './conditions.ts'

export const NEW_TEAM: Command = {
  id: 'new-team',
  label: 'New team…',
  icon: Plus,
  // A browser keeps these keys for itself.
  keys: globalThis.desktop && ['Mod+N'],
  run: () => showDialog('new'),
}
export const OPEN_TEAM: Command = {
  id: 'open-team',
  label: 'Open a team file…',
  icon: FolderOpen,
  keys: ['Mod+O'],
  run: chooseTeamFile,
}
export const FORGET_TEAM: Command = {
  id: 'forget-team',
  label: 'Remove this team from the list',
  icon: ListX,
  enabled: () => teamPath() !== '',
  run: () => forgetTeam(teamPath()),
}
export const SAVE: Command = {
  id: 'save',
  label: 'Save now',
  icon: Save,
  keys: ['Mod+S'],
  enabled: canEdit,
  run: flushTeam,
}
export const TEAM_SETTINGS: Command = {
  id: 'team-settings',
  label: 'Team settings…',
  icon: Settings2,
  keys: ['Mod+,'],
  enabled: canEdit,
  run: () => showDialog('settings'),
}
export const VERSIONS: Command = {
  id: 'versions',
  label: 'Version history…',
  icon: History,
  run: () => showDialog('history'),
}
export const MODELS: Command = { id: 'models', label: 'Models…', icon: Cpu, run: openModelList }
export const SERVING: Command = {
  id: 'serving',
  label: 'Serve to outside callers…',
  icon: PhoneIncoming,
  run: () => showServing(true),
}
export const DATA_FOLDER: Command = {
  id: 'data-folder',
  label: 'Data folder…',
  icon: Database,
  run: () => showDialog('data'),
}
