import { Bot, ClipboardCheck, type LucideIcon, Network, PenLine, Search } from 'lucide-react'
import type { AgentDoc } from '../../agents/domain/team.ts'

/** The type under which a dragged template's id travels. */
export const TEMPLATE_DRAG = 'application/x-switchboard-template'

export interface Template {
  /** The id of the first agent that is made from it. */
  id: string
  label: string
  icon: LucideIcon
  agent: AgentDoc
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

export const PALETTE_SECTIONS = [{ title: 'Agents', templates: AGENTS }]

export function findTemplate(id: string): Template | undefined {
  return PALETTE_SECTIONS.flatMap((section) => section.templates).find((template) => template.id === id)
}
