import { Check, ChevronDown, Database, FolderOpen, History, ListX, Plus, Redo2, Settings2, Undo2 } from 'lucide-react'
import { useStore } from 'zustand'
import { InboxButton } from '../inbox/inbox-button.tsx'
import { RunMeter } from '../run/run-meter.tsx'
import { ServingSwitch } from '../serving/serving-switch.tsx'
import { ModelsButton } from '../settings/settings-dialogs.tsx'
import { chooseTeamFile, forgetTeam, openTeam, showDialog, useSession } from '../team/team-session.ts'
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
          hint={
            teams.some((other) => other !== team && other.name === team.name)
              ? team.path.split(/[\\/]/).slice(-2).join('/')
              : undefined
          }
          onClick={() => team.path === path || openTeam(team.path).catch(showError)}
        >
          {team.path === path ? name : team.name}
        </MenuItem>
      ))}
      {teams.length > 0 && <MenuSeparator />}
      <MenuItem icon={Plus} onClick={() => showDialog('new')}>
        New team…
      </MenuItem>
      <MenuItem icon={FolderOpen} onClick={() => chooseTeamFile().catch(showError)}>
        Open a team file…
      </MenuItem>
      {path && (
        <MenuItem icon={ListX} hint="Keeps the file" onClick={() => forgetTeam(path).catch(showError)}>
          Remove from this list
        </MenuItem>
      )}
      <MenuSeparator />
      <MenuItem icon={History} onClick={() => showDialog('history')}>
        Version history…
      </MenuItem>
      <MenuItem icon={Database} onClick={() => showDialog('data')}>
        Data folder…
      </MenuItem>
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
