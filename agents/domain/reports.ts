import type { Basis, Claims, Rates, Spend, Usage } from './cost.ts'
import type { ModelSpec } from './model-spec.ts'
import type { ServingOptions } from './serving.ts'
import type { RunState } from './task-state.ts'
import type { Agent, AgentDoc, TeamDoc } from './team.ts'

export interface RunListing {
  runId: string
  teamId: string
  contextId: string
  agent: string
  caller: string
  prompt: string
  state: RunState
  startedAt: number
  endedAt: number | null
  /** The run that it is a fork or a retry of. */
  forkedFrom: string | null
  /** When it came in a file from another Switchboard. Such a run can only be looked at. */
  importedAt: number | null
  costNano: number
  basis: Basis
}

/** An agent's own figures, without its delegates'. Fees are no part of `spend`. */
export interface LedgerRow {
  agent: string
  spend: Spend
  feesPaidNano: number
  feesEarnedNano: number
  /** Only for a remote agent. */
  claims?: Claims
}

/** A wallet in its current period. `leftNano` is budget + added - spent - held; spending includes fees paid. */
export interface WalletView {
  agent: string
  owner: string
  period: Agent['wallet']['period']
  budgetNano: number
  addedNano: number
  spentNano: number
  heldNano: number
  leftNano: number
}

/** The share of a budget or a cap from which the user is warned. */
export const WARN_AT = 0.8

export interface Receipt {
  id: number
  at: number
  kind: 'receipt' | 'correction'
  runId: string
  taskId: string
  /** Whose wallet paid, who owns that wallet, and who sent the task. */
  agent: string
  owner: string
  askedBy: string
  model: string
  usage: Usage
  rates: Rates | null
  /** Where the cost came from, in words: the team file, the catalogue and its date, or the provider's own figure. */
  priceSource?: string
  /** The provider's usage object, as it came. */
  rawUsage: unknown
  costNano: number
  /** A cost above this means that the provider billed more than the request allowed. */
  heldNano: number
  basis: Basis
}

export type SavedAgent = { id: string; agent: AgentDoc } & Pick<TeamDoc, 'models' | 'tools'>

export interface Settings {
  defaultModel: ModelSpec | null
  /** Covers every team in the data folder. */
  monthlyCapNano: number
  /** As last used in the window. The server itself is off at each start. */
  serving: ServingOptions
  /** Where finished runs are sent as OpenTelemetry traces; null, nowhere. `content`: with prompts and answers. */
  traces: { url: string; content: boolean } | null
  /** The user's own agents in the palette, each with the models and tools that it names. */
  savedAgents: SavedAgent[]
}

/** The rates that a model would be billed at. `matched` is the catalogue's name for it, where they come from there. */
export interface Quote {
  rates: Rates | null
  matched?: string
}
