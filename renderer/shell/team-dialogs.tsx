import { ShortcutsDialog } from '../commands/shortcuts-dialog.tsx'
import { CompareDialog } from '../compare/compare-dialog.tsx'
import { PageDialog } from '../pages/page-dialog.tsx'
import { createTeam, openTeam, showDialog, useSession } from '../team/team-session.ts'
import { ToolDialogs } from '../tools/tool-dialogs.tsx'
import { DataDialog } from '../upkeep/data-dialog.tsx'
import { HistoryDialog } from '../upkeep/history-dialog.tsx'
import { AskDialog } from './ask-dialog.tsx'
import { ConsentDialog } from './consent-dialog.tsx'
import { RenameDialog } from './rename-dialog.tsx'
import { TeamSettings } from './team-settings.tsx'

const close = () => showDialog(null)

export function TeamDialogs() {
  switch (useSession((state) => state.dialog)) {
    case 'new':
      return (
        <AskDialog
          key="new"
          title="New team"
          label="Name"
          hint="It is saved as a YAML file in your data folder."
          verb="Create"
          onAnswer={createTeam}
          onClose={close}
        />
      )
    case 'open':
      return (
        <AskDialog
          key="open"
          title="Open a team file"
          label="Path"
          hint="A YAML file on the computer that runs Switchboard."
          verb="Open"
          onClose={close}
          // File managers put quotes around a copied path.
          onAnswer={(path) => openTeam(path.replace(/^(["'])(.*)\1$/, '$2'))}
        />
      )
    case 'settings':
      return <TeamSettings onClose={close} />
    case 'rename':
      return <RenameDialog onClose={close} />
    case 'shortcuts':
      return <ShortcutsDialog onClose={close} />
    case 'consent':
      return <ConsentDialog />
    case 'history':
      return <HistoryDialog onClose={close} />
    case 'data':
      return <DataDialog onClose={close} />
    case null:
      return (
        <>
          <ToolDialogs />
          <CompareDialog />
          <PageDialog />
        </>
      )
  }
}
