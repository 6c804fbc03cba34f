import { agentName } from '../../agents/domain/team.ts'
import { useTeam } from '../team/team-store.ts'
import { Avatar } from '../ui/avatar.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { PasteDialog } from './paste-dialog.tsx'
import { ServersDialog } from './servers-dialog.tsx'
import { closeToolDialog, offerTool, type ToolOffer, takesTools, useToolDialog } from './tool-commands.ts'
import { ToolForm } from './tool-form.tsx'
import styles from './tools.module.css'

export function ToolDialogs() {
  const dialog = useToolDialog((state) => state.dialog)
  if (!dialog) return null
  if (dialog.step === 'whom') return <WhomDialog offer={dialog.offer} />
  if (dialog.step === 'servers') return <ServersDialog ids={dialog.ids} />
  const { kind, id, agentId } = dialog
  return kind === 'mcp' ? <PasteDialog id={id} agentId={agentId} /> : <ToolForm kind={kind} id={id} agentId={agentId} />
}

function WhomDialog({ offer }: { offer: ToolOffer }) {
  const all = useTeam(({ doc }) => doc?.agents)
  const agents = Object.entries(all ?? {}).filter(([, agent]) => takesTools(agent))
  return (
    <Dialog title={`Which agent gets “${offer.label}”?`} widthPx={380} onClose={closeToolDialog}>
      {agents.length === 0 && (
        <p className={styles.note}>A tool belongs to an agent. Add one from the palette first.</p>
      )}
      <div>
        {agents.map(([id, agent]) => (
          <button key={id} type="button" className={styles.agent} onClick={() => offerTool(offer, id)}>
            <Avatar id={id} name={agentName(id, agent)} />
            {agentName(id, agent)}
          </button>
        ))}
      </div>
    </Dialog>
  )
}
