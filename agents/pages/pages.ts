import type { Artifact } from '../domain/a2a.ts'
import type { Channel } from '../domain/channel.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Activation } from '../tasks/activation.ts'
import type { Operation } from '../tools/operation.ts'
import type { Output } from '../work/output.ts'
import type { PageHost } from './page-link.ts'

/** What a page offers at one moment. All of its text is the page's own. Plain data, so that it can be stored. */
export interface Offering {
  /** Its WebMCP tools, without `ask_page_agent` and those that are off. */
  operations: Operation[]
  hasAgentTool: boolean
  /** Where it speaks A2A: what its card says that it does. */
  card?: string
}

export class Pages {
  host: PageHost | undefined

  async offering(_activation: Activation, _agent: string): Promise<Offering> {
    throw new Refusal('unsupported', 'A web page can be an agent only in the desktop app.')
  }

  async work(_activation: Activation, _channel: Channel, _output: Output): Promise<Artifact[]> {
    throw new Refusal('unsupported', 'A web page can be an agent only in the desktop app.')
  }
}
