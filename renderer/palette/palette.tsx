import { GripVertical, X } from 'lucide-react'
import { useState } from 'react'
import { removeEntry, useDirectory } from '../remote/directory-store.ts'
import { isEditable, useTeam } from '../team/team-store.ts'
import { useAgentColor } from '../ui/agent-color.ts'
import { IconButton } from '../ui/button.tsx'
import { Input } from '../ui/field.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './palette.module.css'
import { addTemplate, paletteSections, TEMPLATE_DRAG, type Template, templateKey } from './templates.ts'

export function Palette() {
  const [search, setSearch] = useState('')
  const wanted = search.trim().toLowerCase()
  const directory = useDirectory(({ entries }) => entries)
  const sections = paletteSections(directory)
    .map(({ title, templates }) => ({
      title,
      templates: templates.filter(({ label, agent }) =>
        `${label} ${agent.description ?? ''}`.toLowerCase().includes(wanted),
      ),
    }))
    .filter(({ templates }) => templates.length > 0)
  const first = sections[0]?.templates[0]
  return (
    <section className={styles.palette} aria-label="Palette">
      <Input
        type="search"
        aria-label="Search agents"
        placeholder="Search agents"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && wanted && first && addTemplate(first)}
      />
      {sections.map(({ title, templates }) => (
        <div key={title}>
          <h2 className={styles.title}>{title}</h2>
          {templates.map((template) => (
            <PaletteItem key={templateKey(template)} template={template} />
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

function PaletteItem({ template }: { template: Template }) {
  const { id, label, icon: Icon, agent, savedUrl } = template
  const color = useAgentColor(id)
  const editable = useTeam(isEditable)
  return (
    <div className={styles.entry}>
      <button
        type="button"
        className={styles.item}
        aria-label={`Add ${label}`}
        title={savedUrl ? `${label}\n${savedUrl}` : agent.description}
        disabled={!editable}
        draggable={editable}
        onDragStart={(event) => {
          event.dataTransfer.setData(TEMPLATE_DRAG, templateKey(template))
          event.dataTransfer.effectAllowed = 'copy'
        }}
        onClick={() => addTemplate(template)}
      >
        <Icon size={15} style={{ color: savedUrl ? 'var(--muted)' : color }} aria-hidden />
        <span className={styles.label}>{label}</span>
        <GripVertical size={14} className={styles.grip} aria-hidden />
      </button>
      {savedUrl && (
        <IconButton
          size="small"
          icon={X}
          className={styles.remove}
          label={`Remove ${label} from the directory`}
          onClick={() => removeEntry(savedUrl).catch(showError)}
        />
      )}
    </div>
  )
}
