import { GripVertical, type LucideIcon, X } from 'lucide-react'
import { useState } from 'react'
import { useDirectory } from '../remote/directory-store.ts'
import { useSettings } from '../settings/settings-store.ts'
import { editTeam, isEditable, useTeam } from '../team/team-store.ts'
import { removeTool } from '../team/tool-edits.ts'
import { offerTool, TOOL_DRAG, type ToolOffer, toolOffers } from '../tools/tool-commands.ts'
import { useAgentColor } from '../ui/agent-color.ts'
import { IconButton } from '../ui/button.tsx'
import { Input } from '../ui/field.tsx'
import styles from './palette.module.css'
import { paletteSections, TEMPLATE_DRAG, type Template } from './templates.ts'

interface Item extends Pick<Template, 'key' | 'description' | 'colorId' | 'removal'> {
  label: string
  icon: LucideIcon
  dragType: string
  add: () => void
}

function toolItem(offer: ToolOffer): Item {
  const { id } = offer
  const removal = id && { from: 'the team', remove: () => editTeam((doc) => removeTool(doc, id)) }
  return { ...offer, dragType: TOOL_DRAG, add: () => offerTool(offer), removal: removal || undefined }
}

export function Palette() {
  const [search, setSearch] = useState('')
  const wanted = search.trim().toLowerCase()
  const directory = useDirectory(({ entries }) => entries)
  const savedAgents = useSettings(({ settings }) => settings?.savedAgents)
  const offers = toolOffers(useTeam(({ doc }) => doc?.tools))
  const sections = [
    ...paletteSections(directory, savedAgents).map(({ title, templates }) => ({
      title,
      items: templates.map((template): Item => ({ ...template, dragType: TEMPLATE_DRAG })),
    })),
    { title: 'Tools', items: offers.filter(({ id }) => !id).map(toolItem) },
    { title: 'This team’s tools', items: offers.filter(({ id }) => id).map(toolItem) },
  ]
    .map(({ title, items }) => ({
      title,
      items: items.filter(({ label, description = '' }) => `${label} ${description}`.toLowerCase().includes(wanted)),
    }))
    .filter(({ items }) => items.length > 0)
  const first = sections[0]?.items[0]
  return (
    <section className={styles.palette} aria-label="Palette">
      <Input
        type="search"
        aria-label="Search agents and tools"
        placeholder="Search"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !wanted) return
          // Or the same key would press a button of the dialog that opens.
          event.preventDefault()
          first?.add()
        }}
      />
      {sections.map(({ title, items }) => (
        <div key={title}>
          <h2 className={styles.title}>{title}</h2>
          {items.map((item) => (
            <PaletteItem key={item.key} item={item} />
          ))}
        </div>
      ))}
      {!first && <p className={styles.note}>Nothing matches. Clear the search and start from a blank agent.</p>}
      <dl className={styles.legend} aria-label="Kinds of edge">
        <dt data-via="connection">Delegate</dt>
        <dd>May ask this agent for help</dd>
        <dt data-via="then">Then</dt>
        <dd>Always runs next</dd>
      </dl>
    </section>
  )
}

function PaletteItem({ item }: { item: Item }) {
  const { key, label, description, icon: Icon, colorId, dragType, removal } = item
  const color = useAgentColor(colorId ?? '')
  const editable = useTeam(isEditable)
  return (
    <div className={styles.entry}>
      <button
        type="button"
        className={styles.item}
        aria-label={`Add ${label}`}
        title={removal && description ? `${label}\n${description}` : description}
        disabled={!editable}
        draggable={editable}
        onDragStart={(event) => {
          event.dataTransfer.setData(dragType, key)
          event.dataTransfer.effectAllowed = 'copy'
        }}
        onClick={() => item.add()}
      >
        <Icon size={15} style={{ color: colorId ? color : 'var(--muted)' }} aria-hidden />
        <span className={styles.label}>{label}</span>
        <GripVertical size={14} className={styles.grip} aria-hidden />
      </button>
      {removal && (
        <IconButton
          size="small"
          icon={X}
          className={styles.remove}
          label={`Remove ${label} from ${removal.from}`}
          onClick={removal.remove}
        />
      )}
    </div>
  )
}
