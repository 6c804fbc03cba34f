import {
  AppWindow,
  ArrowUpRight,
  Bookmark,
  Bot,
  ClipboardCheck,
  Globe,
  type LucideIcon,
  Network,
  PenLine,
  Search,
} from 'lucide-react'
import type { DirectoryEntry } from '../../agents/domain/remote.ts'
import type { SavedAgent } from '../../agents/domain/reports.ts'
import { type AgentDoc, agentName } from '../../agents/domain/team.ts'
import { showPageDialog } from '../pages/page-dialog.tsx'
import { removeEntry, showRemoteDialog, useDirectory } from '../remote/directory-store.ts'
import { remoteAgent } from '../remote/remote-agent.ts'
import { useSettings } from '../settings/settings-store.ts'
import type { Point } from '../team/agent-edits.ts'
import { addAgents } from '../team/commands.ts'
import { showError } from '../ui/toast.tsx'
import { removeSavedAgent } from './saved-agents.ts'

/** The type under which a dragged template's key travels. */
export const TEMPLATE_DRAG = 'application/x-switchboard-template'

export interface Template {
  key: string
  label: string
  description?: string
  icon: LucideIcon
  /** The agent id whose colour it has. */
  colorId?: string
  /** `place` is where on the canvas it was dropped. */
  add: (place?: Point) => void
  /** For one of the user's own. */
  removal?: { from: string; remove: () => void }
}

const AGENTS: { id: string; label: string; icon: LucideIcon; agent: AgentDoc }[] = [
  {
    id: 'manager',
    label: 'Manager',
    icon: Network,
    agent: {
      description: 'Plans the work, delegates it and returns the result',
      instructions: [
        'You lead a team. Split the request into jobs and give each to the agent best suited to it, rather than doing it yourself.',
        'An agent sees only your message, so include everything it needs. Send independent jobs at the same time.',
        'Check what comes back, then reply with the finished result. Say plainly if a part could not be done.',
      ].join('\n'),
    },
  },
  {
    id: 'researcher',
    label: 'Researcher',
    icon: Search,
    agent: {
      description: 'Gathers the facts on a topic and returns concise notes',
      research: true,
      instructions: [
        'Gather the facts that the request needs and return them as concise notes, the most important first.',
        'If you can search, try several differently worded queries, and read the best sources before you answer.',
        'Keep what you were given apart from what you recall, and mark anything uncertain or possibly out of date.',
        'Never invent a source, a quotation or a figure.',
      ].join('\n'),
    },
  },
  {
    id: 'writer',
    label: 'Writer',
    icon: PenLine,
    agent: {
      description: 'Turns a brief and notes into finished text',
      instructions: [
        'Write the text that the brief asks for, in its language and for its readers, in plain and concrete words.',
        'Use only the facts that you were given. Return the finished text in Markdown, without remarks about it.',
      ].join('\n'),
    },
  },
  {
    id: 'reviewer',
    label: 'Reviewer',
    icon: ClipboardCheck,
    agent: {
      description: 'Checks a draft and returns it corrected',
      instructions: [
        'Check the draft for errors of fact, logic and language, and for anything that its brief asks for but it lacks.',
        'Return the whole corrected draft in the voice of its author. After it, list any claims that you could not verify.',
      ].join('\n'),
    },
  },
  { id: 'agent', label: 'Blank agent', icon: Bot, agent: {} },
]

const LOCAL = AGENTS.map(
  ({ id, label, icon, agent }): Template => ({
    key: id,
    colorId: id,
    label,
    icon,
    description: agent.description,
    add: (place) => addAgents({ agents: { [id]: agent } }, place),
  }),
)

const REMOTE: Template = {
  key: 'remote',
  colorId: 'remote',
  label: 'Remote A2A agent',
  icon: Globe,
  description: 'An agent that runs elsewhere: paste its address',
  add: (place) => showRemoteDialog({ place }),
}

const PAGE: Template = {
  key: 'page',
  colorId: 'page',
  label: 'Web page agent',
  icon: AppWindow,
  description: 'A page with WebMCP tools or an agent of its own: give its URL or file',
  add: showPageDialog,
}

export const TEMPLATES = [...LOCAL, REMOTE, PAGE]

function outsideTemplate(entry: DirectoryEntry): Template {
  const { id, agent } = remoteAgent(entry)
  return {
    key: entry.url,
    label: agentName(id, agent),
    description: [entry.url, agent.description].filter(Boolean).join('\n'),
    icon: ArrowUpRight,
    add: (place) => addAgents({ agents: { [id]: agent } }, place),
    removal: { from: 'the directory', remove: () => removeEntry(entry.url).catch(showError) },
  }
}

function savedTemplate({ id, agent, models, tools }: SavedAgent): Template {
  return {
    key: `saved:${id}`,
    colorId: id,
    label: agentName(id, agent),
    description: agent.description,
    icon: Bookmark,
    add: (place) => addAgents({ agents: { [id]: agent }, models, tools }, place),
    removal: { from: 'the palette', remove: () => removeSavedAgent(id).catch(showError) },
  }
}

export function paletteSections(directory: DirectoryEntry[], saved: SavedAgent[] = []) {
  return [
    { title: 'Agents', templates: LOCAL },
    { title: 'Saved agents', templates: saved.map(savedTemplate) },
    { title: 'Outside', templates: [REMOTE, PAGE, ...directory.map(outsideTemplate)] },
  ]
}

export function findTemplate(key: string): Template | undefined {
  return paletteSections(useDirectory.getState().entries, useSettings.getState().settings?.savedAgents)
    .flatMap((section) => section.templates)
    .find((template) => template.key === key)
}
