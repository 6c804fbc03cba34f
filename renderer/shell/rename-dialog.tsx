import { useState } from 'react'
import { agentName } from '../../agents/domain/team.ts'
import { selectedAgents } from '../commands/conditions.ts'
import { agentOf, changeAgent } from '../team/agent-edits.ts'
import { shapeFault } from '../team/fields.ts'
import { editTeam, useTeam } from '../team/team-store.ts'
import { AskDialog } from './ask-dialog.tsx'

export function RenameDialog({ onClose }: { onClose: () => void }) {
  const [[id = '']] = useState(selectedAgents)
  const initial = useTeam(({ doc }) => agentName(id, agentOf(doc, id)))

  async function rename(name: string): Promise<void> {
    editTeam((doc) => {
      const renamed = changeAgent(doc, id, { name })
      const fault = shapeFault(renamed)
      if (fault) throw new Error(fault.message)
      return renamed
    })
    onClose()
  }
  const hint = `Its id in the file and the ledger stays “${id}”.`
  return (
    <AskDialog
      title="Rename agent"
      label="Name"
      hint={hint}
      verb="Rename"
      initial={initial}
      onAnswer={rename}
      onClose={onClose}
    />
  )
}
