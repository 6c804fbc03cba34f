import { GripVertical } from 'lucide-react'
import { useState } from 'react'
import { addAgent } from '../team/commands.ts'
import { isEditable, useTeam } from '../team/team-store.ts'
import { agentColor } from '../ui/agent-color.ts'
import { Input } from '../ui/field.tsx'
import styles from './palette.module.css'
import { PALETTE_SECTIONS, TEMPLATE_DRAG, type Template } from './templates.ts'

export function Palette() {
  const [search, setSearch] = useState('')
  const wanted = search.trim().toLowerCase()
  const sections = PALETTE_SECTIONS.map(({ title, templates }) => ({
    title,
    templates: templates.filter(({ label, agent }) =>
      `${label} ${agent.description ?? ''}`.toLowerCase().includes(wanted),
    ),
  })).filter(({ templates }) => templates.length > 0)
  const first = sections[0]?.templates[0]
  return (
    <section className={styles.palette} aria-label="Palette">
      <Input
        type="search"
        aria-label="Search agents"
        placeholder="Search agents"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && wanted && first && addAgent(first.id, first.agent)}
      />
      {sections.map(({ title, templates }) => (
        <div key={title}>
          <h2 className={styles.title}>{title}</h2>
          {templates.map((template) => (
            <PaletteItem key={template.id} template={template} />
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

function PaletteItem({ template: { id, label, icon: Icon, agent } }: { template: Template }) {
  const editable = useTeam(isEditable)
  return (
    <button
      type="button"
      className={styles.item}
      aria-label={`Add ${label}`}
      title={agent.description}
      disabled={!editable}
      draggable={editable}
      onDragStart={(event) => {
        event.dataTransfer.setData(TEMPLATE_DRAG, id)
        event.dataTransfer.effectAllowed = 'copy'
      }}
      onClick={() => addAgent(id, agent)}
    >
      <Icon size={15} style={{ color: agentColor(id) }} aria-hidden />
      <span className={styles.label}>{label}</span>
      <GripVertical size={14} className={styles.grip} aria-hidden />
    </button>
  )
}
