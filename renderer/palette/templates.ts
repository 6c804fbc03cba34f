import { ArrowUpRight, Bot, ClipboardCheck, Globe, type LucideIcon, Network, PenLine, Search } from 'lucide-react'
import type { DirectoryEntry } from '../../agents/domain/remote.ts'
import { type AgentDoc, agentName } from '../../agents/domain/team.ts'
import { showRemoteDialog, useDirectory } from '../remote/directory-store.ts'
import { remoteAgent } from '../remote/remote-agent.ts'
import type { Point } from '../team/agent-edits.ts'
import { addAgent } from '../team/commands.ts'

/** The type under which a dragged template's key travels. */
export const TEMPLATE_DRAG = 'application/x-switchboard-template'

export interface Template {
  /** The id of the first agent that is made from it. */
  id: string
  label: string
  icon: LucideIcon
  agent: AgentDoc
  /** For one from the directory: the address that it is saved under. */
  savedUrl?: string
}

const AGENTS: Template[] = [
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
      instructions: [
        'Gather the facts that the request needs and return them as concise notes, the most important first.',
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

const REMOTE: Template = {
  id: 'remote',
  label: 'Remote A2A agent',
  icon: Globe,
  agent: { description: 'An agent that runs elsewhere: paste its address' },
}

export const TEMPLATES = [...AGENTS, REMOTE]

export function paletteSections(directory: DirectoryEntry[]): { title: string; templates: Template[] }[] {
  const saved = directory.map((entry): Template => {
    const { id, agent } = remoteAgent(entry)
    return { id, agent, label: agentName(id, agent), icon: ArrowUpRight, savedUrl: entry.url }
  })
  return [
    { title: 'Agents', templates: AGENTS },
    { title: 'Outside', templates: [REMOTE, ...saved] },
  ]
}

/** Two saved agents may have one name, but not one address. */
export const templateKey = ({ id, savedUrl }: Template) => savedUrl ?? id

export function findTemplate(key: string): Template | undefined {
  return paletteSections(useDirectory.getState().entries)
    .flatMap((section) => section.templates)
    .find((template) => templateKey(template) === key)
}

export function addTemplate(template: Template, place?: Point): void {
  if (template === REMOTE) showRemoteDialog({ place })
  else addAgent(template.id, template.agent, place)
}
