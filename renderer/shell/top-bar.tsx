import { Check, ChevronDown, ListX, Redo2, Search, Settings2, Undo2 } from 'lucide-react'
import { useStore } from 'zustand'
import { keysHint, runCommand } from '../commands/command.ts'
import { CommandItem } from '../commands/command-item.tsx'
import { DATA_FOLDER, FORGET_TEAM, NEW_TEAM, OPEN_TEAM, VERSIONS } from '../commands/file-commands.ts'
import { PALETTE } from '../commands/view-commands.ts'
import { InboxButton } from '../inbox/inbox-button.tsx'
import { RunMeter } from '../run/run-meter.tsx'
import { ServingSwitch } from '../serving/serving-switch.tsx'
import { ModelsButton } from '../settings/settings-dialogs.tsx'
import { openTeam, shortPath, showDialog, useSession } from '../team/team-session.ts'
import { isEditable, isUnsaved, travel, useTeam } from '../team/team-store.ts'
import { TracesButton } from '../traces/traces-button.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { Menu, MenuItem, MenuSeparator } from '../ui/menu.tsx'
import { showError } from '../ui/toast.tsx'
import { MonthMeter } from '../wallets/month-meter.tsx'
import styles from './shell.module.css'

export function TopBar() {
  const editable = useTeam(isEditable)
  const canUndo = useStore(useTeam.temporal, (history) => history.pastStates.length > 0)
  const canRedo = useStore(useTeam.temporal, (history) => history.futureStates.length > 0)
  return (
    <header className={styles.bar}>
      <h1 className={styles.brand}>Switchboard</h1>
      <TeamSwitcher />
      <div className={styles.tools}>
        <IconButton
          icon={Settings2}
          label="Team settings"
          disabled={!editable}
          onClick={() => showDialog('settings')}
        />
        <IconButton icon={Undo2} label="Undo" disabled={!editable || !canUndo} onClick={() => travel('undo')} />
        <IconButton icon={Redo2} label="Redo" disabled={!editable || !canRedo} onClick={() => travel('redo')} />
        <IconButton
          icon={Search}
          label="Find anything"
          title={`Find a command, an agent or a team (${keysHint(PALETTE)})`}
          onClick={() => runCommand(PALETTE)}
        />
      </div>
      <SaveStatus />
      <ServingSwitch />
      <MonthMeter />
      <RunMeter />
      <InboxButton />
      <ModelsButton />
      <TracesButton />
    </header>
  )
}

function TeamSwitcher() {
  const teams = useSession((state) => state.teams)
  const path = useTeam((state) => state.file?.path)
  const name = useTeam((state) => state.doc?.name) ?? teams.find((team) => team.path === path)?.name ?? 'Choose a team'
  const trigger = (
    <Button className={styles.team} aria-label={`Team: ${name}`} title={path}>
      <span className={styles.teamName}>{name}</span>
      <ChevronDown size={14} aria-hidden />
    </Button>
  )
  return (
    <Menu trigger={trigger}>
      {teams.map((team) => (
        <MenuItem
          key={team.path}
          icon={team.path === path ? Check : undefined}
          title={team.path}
          hint={teams.some((other) => other !== team && other.name === team.name) ? shortPath(team.path) : undefined}
          onClick={() => team.path === path || openTeam(team.path).catch(showError)}
        >
          {team.path === path ? name : team.name}
        </MenuItem>
      ))}
      {teams.length > 0 && <MenuSeparator />}
      <CommandItem command={NEW_TEAM} />
      <CommandItem command={OPEN_TEAM} />
      {path && (
        <MenuItem icon={ListX} hint="Keeps the file" onClick={() => runCommand(FORGET_TEAM)}>
          Remove from this list
        </MenuItem>
      )}
      <MenuSeparator />
      <CommandItem command={VERSIONS} />
      <CommandItem command={DATA_FOLDER} />
    </Menu>
  )
}

function SaveStatus() {
  const status = useTeam((state) => {
    if (!state.file) return ''
    if (state.saveError || state.conflict) return 'Not saved'
    if (!isEditable(state)) return 'Read-only'
    return isUnsaved(state) ? 'Saving…' : 'Saved'
  })
  return (
    <span role="status" aria-label="Save status" className={styles.status} data-trouble={status === 'Not saved'}>
      {status}
    </span>
  )
}
