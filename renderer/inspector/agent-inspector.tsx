import { BookmarkPlus, Play, Trash2 } from 'lucide-react'
import { useShallow } from 'zustand/react/shallow'
import { agentName, entryOf, type TeamDoc } from '../../agents/domain/team.ts'
import { LendSection } from '../pages/lend-section.tsx'
import { PageSection } from '../pages/page-section.tsx'
import { saveAgent } from '../palette/saved-agents.ts'
import { tryAlone } from '../run/composer-store.ts'
import { changeAgent } from '../team/agent-edits.ts'
import { deleteSelection, makeEntry } from '../team/commands.ts'
import { DocField } from '../team/doc-field.tsx'
import { ProblemList } from '../team/problem-list.tsx'
import { problemsOf, useTeam } from '../team/team-store.ts'
import { takesTools } from '../tools/tool-commands.ts'
import { Avatar } from '../ui/avatar.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { showError } from '../ui/toast.tsx'
import { AgentSwitch } from './agent-switch.tsx'
import { EdgesSection } from './edges-section.tsx'
import styles from './inspector.module.css'
import { MaxOutputField, ModelField } from './model-field.tsx'
import { OutputSection } from './output-section.tsx'
import { RemoteSection } from './remote-section.tsx'
import type { AgentProps } from './section.tsx'
import { ServingSection } from './serving-section.tsx'
import { SkillsSection } from './skills-section.tsx'
import { ToolsSection } from './tools-section.tsx'
import { FeeField, WalletSection } from './wallet-section.tsx'

export function AgentInspector(props: AgentProps) {
  const { doc, id, agent } = props
  const problems = useTeam(useShallow((state) => problemsOf(state, id)))
  const name = agentName(id, agent)
  const remote = agent.url !== undefined
  const local = !remote && agent.page === undefined
  const text = (field: 'name' | 'description' | 'instructions') => (team: TeamDoc, typed: string) =>
    changeAgent(team, id, { [field]: typed.trim() ? typed : undefined })
  return (
    <>
      <div className={styles.head}>
        <Avatar id={id} name={name} remote={remote} />
        <div className={styles.titles}>
          <h2>{name}</h2>
          <code title="Its id in the file and the ledger. Renaming does not change it.">{id}</code>
        </div>
        {entryOf(doc) === id ? (
          <span className={styles.note}>Gets your prompt</span>
        ) : (
          <Button size="small" title="The entry gets your prompt" onClick={() => makeEntry(id)}>
            Make entry
          </Button>
        )}
        <IconButton icon={Trash2} label="Delete agent" onClick={deleteSelection} />
      </div>
      <div className={styles.fields}>
        <div className={styles.actions}>
          <Button
            size="small"
            icon={Play}
            title="Sends your next prompt to it, without its edges"
            onClick={() => tryAlone(id)}
          >
            Try this agent alone
          </Button>
          <Button size="small" icon={BookmarkPlus} onClick={() => saveAgent(id).catch(showError)}>
            Save to palette
          </Button>
        </div>
        <ProblemList problems={problems} />
        <DocField label="Name" value={name} placeholder={agentName(id)} change={text('name')} />
        <DocField
          label="Description"
          multiline
          placeholder="What it is good at. Agents that can delegate to it read this."
          value={agent.description}
          change={text('description')}
        />
        {local && <ModelField {...props} />}
        {local && agent.model !== 'none' && (
          <>
            <DocField
              label="Instructions"
              multiline
              placeholder="How its model should go about a task"
              value={agent.instructions}
              change={text('instructions')}
            />
            <MaxOutputField {...props} />
            <AgentSwitch
              {...props}
              field="questions"
              label="May ask questions"
              hint="Its model can stop and wait for your answer."
            />
          </>
        )}
        <AgentSwitch
          {...props}
          field="approve"
          label="Needs approval"
          hint="You approve, edit or refuse its output first."
        />
        {remote && <FeeField {...props} />}
      </div>
      {agent.url !== undefined && <RemoteSection {...props} url={agent.url} />}
      {agent.page !== undefined && (
        <>
          <PageSection {...props} page={agent.page} />
          <LendSection {...props} />
        </>
      )}
      {takesTools(agent) && <ToolsSection {...props} />}
      {local && (agent.model !== 'none' || agent.output) && <OutputSection {...props} />}
      {agent.page === undefined && <EdgesSection {...props} />}
      {local && <SkillsSection {...props} />}
      {!remote && <WalletSection {...props} />}
      {agent.page !== undefined && <EdgesSection {...props} />}
      <ServingSection {...props} />
    </>
  )
}
