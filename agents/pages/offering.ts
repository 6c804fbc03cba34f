import { AGENT_TOOL, type PageStatus } from '../domain/page.ts'
import { messageOf } from '../domain/refusal.ts'
import type { Agent } from '../domain/team.ts'
import { clip } from '../remote/foreign-json.ts'
import type { Operation } from '../tools/operation.ts'
import type { OpenPage } from './open-page.ts'
import { permissionIn } from './page-tools.ts'

const CARD_CHARS = 4000

/** What a page offers at one moment. All of its text is the page's own. Plain data, so that it can be stored. */
export interface Offering {
  /** Its WebMCP tools, without `ask_page_agent` and those that are off. */
  operations: Operation[]
  hasAgentTool: boolean
  /** Where it speaks A2A: what its card says that it does. */
  card?: string
  /** It could not be opened. */
  isDown?: boolean
}

const isAgentTool = ({ name }: Operation) => name === AGENT_TOOL

export function usableTools(page: OpenPage, agent: Agent): Operation[] {
  return page.tools.filter((tool) => permissionIn(agent, tool) !== 'off')
}

export function offeringOf(page: OpenPage, agent: Agent): Offering {
  const tools = usableTools(page, agent)
  const lines = page.card && [page.card, ...page.card.skills].map(({ name, description }) => `${name}: ${description}`)
  return {
    operations: tools.filter((tool) => !isAgentTool(tool)),
    hasAgentTool: tools.some(isAgentTool),
    card: lines && clip(lines.join('\n'), CARD_CHARS),
  }
}

export function statusOf(page: OpenPage | undefined, agent: Agent): PageStatus {
  if (!page || page.signal.aborted) {
    return { state: 'closed', reason: page && messageOf(page.signal.reason), tools: [], hasAgentTool: false }
  }
  const tools = page.tools
    .filter((tool) => !isAgentTool(tool))
    .map(({ parameters, ...tool }) => ({ ...tool, permission: permissionIn(agent, { ...tool, parameters }) }))
  const state = page.isLoaded ? 'open' : 'opening'
  return { state, tools, hasAgentTool: page.tools.some(isAgentTool), card: page.card }
}
