import { CSPProvider } from '@base-ui/react/csp-provider'
import { CommandPalette } from './commands/command-palette.tsx'
import { ForkDialog } from './fork/fork-dialog.tsx'
import { RemoteDialog } from './remote/remote-dialog.tsx'
import { SettingsDialogs } from './settings/settings-dialogs.tsx'
import { Boundary } from './shell/boundary.tsx'
import { BusyLine } from './shell/busy-line.tsx'
import styles from './shell/shell.module.css'
import { TeamDialogs } from './shell/team-dialogs.tsx'
import { TopBar } from './shell/top-bar.tsx'
import { Workspace } from './shell/workspace.tsx'
import { Announcer } from './ui/announcer.tsx'
import { Toasts } from './ui/toast.tsx'

export function App() {
  return (
    <CSPProvider disableStyleElements>
      <div className={styles.window}>
        <Boundary>
          <TopBar />
          <Workspace />
          <TeamDialogs />
          <SettingsDialogs />
          <RemoteDialog />
          <ForkDialog />
          <CommandPalette />
        </Boundary>
      </div>
      <BusyLine />
      <Announcer />
      <Toasts />
    </CSPProvider>
  )
}
