import type { OperationView } from './tool-spec.ts'

/** The `channel` of every A2A envelope that is posted to or by a page. */
export const A2A_CHANNEL = 'a2a-postmessage'
/** The WebMCP tool behind which a page keeps its own agent. */
export const AGENT_TOOL = 'ask_page_agent'
/** Who owns a page's wallet, unless the team file says otherwise. */
export const SITE = 'site'

/** Of a page's Agent Card. Nothing vouches for it. */
export interface PageCard {
  name: string
  description: string
  skills: { name: string; description: string }[]
}

/** A page at one moment. Its tools and card are the page's own text. */
export interface PageStatus {
  state: 'closed' | 'opening' | 'open'
  /** Why it is closed, where it was open or could not be opened. */
  reason?: string
  /** Its WebMCP tools now, without `ask_page_agent`; those that are off too. */
  tools: OperationView[]
  hasAgentTool: boolean
  card?: PageCard
}

/** Whether an agent's `page` is a URL. Anything else is a file, relative to the team file. */
export function isWebAddress(page: string): boolean {
  return /^https?:\/\//i.test(page)
}
