import type { Spend } from './cost.ts'

const CALLER_PREFIX = 'caller:'

/** How an outside caller is named in envelopes and entries, where it must not be taken for an agent or the user. */
export const principalOf = (callerName: string) => CALLER_PREFIX + callerName

/** The caller's name, or undefined for the user or an agent. */
export function callerNameOf(principal: string): string | undefined {
  return principal.startsWith(CALLER_PREFIX) ? principal.slice(CALLER_PREFIX.length) : undefined
}

/** Stands for a run in the journal, for callers' requests that concern no task: lists, and those that were refused. */
export const outsideLogOf = (teamId: string) => `outside:${teamId}`

/**
 * Our A2A extension. Where a request activates it, a task and its status updates have `CostReport` under this key of
 * their metadata.
 */
export const COST_EXTENSION = 'urn:switchboard:extension:cost:v1'

export type CostReport = Omit<Spend, 'costNano'> & { costUsd: string | null }

/** A key of a paused task's status message's metadata: `caller` if a message would answer it, else `owner`. */
export const WAITING_FOR = 'urn:switchboard:waiting-for'

export interface CallerTerms {
  /** Null: every exposed agent. */
  agents: string[] | null
  /** Requests a second; null for no limit. */
  rate: number | null
  dailyBudgetNano: number
  /** May change preferred connections. */
  admin: boolean
}

export interface Caller extends CallerTerms {
  name: string
}

export interface CallerView extends Caller {
  createdAt: number
  revokedAt: number | null
  spentTodayNano: number
}

export const DEFAULT_TERMS: CallerTerms = { agents: null, rate: null, dailyBudgetNano: 5e9, admin: false }

export const DEFAULT_PORT = 4280

export interface ServingOptions {
  port: number
  grpcPort?: number
  allowOrigins: string[]
}

export interface ServingStatus {
  /** The team that is served, and where; null while the server is off. */
  now: { path: string; url: string; grpcAddress?: string } | null
  /** As in force, or as last used. */
  options: ServingOptions
  /** Started from the command line: the window cannot switch it. */
  fixed: boolean
}
