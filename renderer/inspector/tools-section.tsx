import { Plus, X } from 'lucide-react'
import { isSearch } from '../../agents/domain/tool-spec.ts'
import { changeAgent } from '../team/agent-edits.ts'
import { editTeam } from '../team/team-store.ts'
import { toolOf, withoutTool } from '../team/tool-edits.ts'
import { editTool, offerTool, toolOffers } from '../tools/tool-commands.ts'
import { describeTool } from '../tools/tool-looks.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Switch } from '../ui/field.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { unlessDefault } from './agent-defaults.ts'
import styles from './inspector.module.css'
import { type AgentProps, Row, Section } from './section.tsx'

export function ToolsSection({ doc, id, agent }: AgentProps) {
  const tools = [...new Set(agent.tools)]
  const searches = tools.some((tool) => isSearch(toolOf(doc, tool)))
  const menu = (
    <Menu
      trigger={
        <Button size="small" variant="ghost" icon={Plus} aria-label="Add a tool">
          Add
        </Button>
      }
    >
      {toolOffers(doc.tools)
        .filter((offer) => !tools.includes(offer.key))
        .map((offer) => (
          <MenuItem
            key={offer.key}
            icon={offer.icon}
            title={offer.description}
            hint={offer.id && 'in this team'}
            onClick={() => offerTool(offer, id)}
          >
            {offer.label}
          </MenuItem>
        ))}
    </Menu>
  )
  return (
    <Section title="Tools" action={menu}>
      {tools.length === 0 && <p className={styles.note}>None. Drag one from the palette onto the agent.</p>}
      {tools.map((tool) => {
        const spec = toolOf(doc, tool)
        return (
          <Row
            key={tool}
            title={tool}
            detail={spec ? describeTool(spec) : 'The team has no such tool'}
            onOpen={() => editTool(tool)}
          >
            <IconButton
              size="small"
              icon={X}
              label={`Remove the tool ${tool}`}
              onClick={() => editTeam((team) => changeAgent(team, id, { tools: withoutTool(agent, tool).tools }))}
            />
          </Row>
        )
      })}
      {agent.model !== 'none' && (
        <Switch
          label="Checked sources"
          hint="It cites only what a tool returned. With no search, its result says that it rests on the model’s own knowledge."
          checked={agent.research ?? searches}
          onChange={(on) => editTeam((team) => changeAgent(team, id, { research: on || unlessDefault(on, searches) }))}
        />
      )}
    </Section>
  )
}
