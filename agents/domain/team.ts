import * as z from 'zod'
import { CHANNELS } from './channel.ts'
import { type ModelSpec, modelSchema, PROVIDERS } from './model-spec.ts'
import { SITE } from './page.ts'
import { Refusal } from './refusal.ts'
import { BINDINGS, DIALECTS } from './remote.ts'
import { count, envName, key, keylessAddress, usd } from './schema-fields.ts'
import { isSearch, PERMISSIONS, toolSchema } from './tool-spec.ts'

/** The name that stands for the person at the workbench in envelopes and receipts. */
export const USER = 'user'

const agentId = key.refine((id) => id !== USER, 'this name is reserved; choose another')

const skillSchema = z.strictObject({
  id: key,
  name: z.string().optional(),
  description: z.string().optional(),
  patterns: z.array(z.string().min(1).max(500)).default([]).describe('Words with {placeholders}'),
  reply: z.string().optional().describe('A template with {{placeholders}}'),
  query: z.strictObject({ tables: z.record(key, z.string().min(1)), sql: z.string().min(1) }).optional(),
  tool: z
    .union([z.string(), z.strictObject({ name: z.string(), args: z.record(z.string(), z.json()).optional() })])
    .optional(),
  module: z.string().min(1).optional().describe('A JavaScript or TypeScript file whose default export is the handler'),
  timeoutSeconds: z.number().positive().max(86_400).optional(),
})

const pause = z
  .boolean()
  .optional()
  .describe('A person reads, and may edit or refuse, each message before it is delivered')

const connectionSchema = z.strictObject({
  to: z.string(),
  use: z.string().optional().describe('When to delegate along this connection'),
  channel: z.enum(CHANNELS).optional().describe('How the agent is reached; omitted: a2a'),
  pause,
})

const thenSchema = z.strictObject({
  to: z.string(),
  each: z.string().min(1).optional().describe("A list in the output's data part: one task per item"),
  when: z
    .strictObject({ field: z.string().min(1), equals: z.union([z.string(), z.number(), z.boolean(), z.null()]) })
    .optional(),
  pause,
})

/** An edge may be written as its target's id alone. */
export function edgeOf<Edge extends { to: string }>(edge: string | Edge): Edge | { to: string } {
  return typeof edge === 'string' ? { to: edge } : edge
}

export type Connection = z.output<typeof connectionSchema>
export type ThenEdge = z.output<typeof thenSchema>

const agentFields = z.strictObject({
  name: z.string().optional(),
  description: z.string().optional(),
  model: z.string().min(1).optional().describe('A key of `models`, `provider/id` or `none`; omitted: your default'),
  instructions: z.string().optional(),
  maxOutputTokens: count.max(1_000_000).default(4096),
  output: z
    .record(z.string(), z.json())
    .optional()
    .describe('A JSON Schema of type object. The answer is then a data part that fits it'),
  research: z
    .boolean()
    .optional()
    .describe(
      'Its findings come with checked sources, or say that they have none. Omitted: whether it has a search tool',
    ),
  questions: z.boolean().default(true).describe('Whether its model may stop to ask a question'),
  wallet: z
    .strictObject({
      budget: usd.default(10),
      period: z.enum(['day', 'month', 'total']).default('month'),
      owner: z
        .string()
        .min(1)
        .optional()
        .transform((owner) => owner ?? '')
        .describe('Omitted: "me", or "site" for a page'),
    })
    .prefault({}),
  fee: usd.default(0).describe('Dollars charged to the sending agent for each completed task'),
  approve: z.boolean().default(false).describe('A person approves, edits or refuses the output before it goes on'),
  callersApprove: z
    .boolean()
    .default(false)
    .describe('An outside caller may see and approve the output of its own task'),
  expose: z.boolean().default(true).describe('Callers with a token may reach it while the team is served'),
  connections: z
    .array(z.union([z.string(), connectionSchema]).transform((edge): Connection => edgeOf(edge)))
    .default([]),
  then: z.array(z.union([z.string(), thenSchema]).transform((edge): ThenEdge => edgeOf(edge))).default([]),
  skills: z.array(skillSchema).default([]),
  tools: z.array(z.string()).default([]),
  url: keylessAddress.optional().describe("A remote agent's base address, or its card's"),
  tokenEnv: envName.optional(),
  endpoint: z.string().min(1).optional().describe('Call the remote agent here, whatever address its card names'),
  binding: z.enum(BINDINGS).optional().describe('Use this binding, not the first on its card'),
  dialect: z
    .preprocess((value) => (value === 1 ? '1.0' : value === 0.3 ? '0.3' : value), z.enum(DIALECTS))
    .optional()
    .describe('Speak this version, whatever its card says'),
  page: z.string().min(1).optional().describe('A web page: its URL, or a file relative to the team file'),
  lendModel: z.boolean().default(false).describe("The page's own agent may think through this agent's model"),
  permissions: z
    .record(z.string().min(1), z.enum(PERMISSIONS))
    .optional()
    .describe(`For the page's tools, with "*" for the rest. Omitted: those without readOnlyHint ask`),
  position: z.tuple([z.number(), z.number()]).optional(),
})

/** The wallet's owner is filled in last, since its default depends on `page`. */
const agentSchema = agentFields.overwrite((agent) => ({
  ...agent,
  wallet: { ...agent.wallet, owner: agent.wallet.owner || (agent.page ? SITE : 'me') },
}))

export const teamSchema = z.strictObject({
  $schema: z.string().optional(),
  switchboard: z.literal(1).describe('The format version'),
  name: z.string().min(1),
  id: z
    .string()
    .regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,199}$/u, 'use letters, digits, "-" and "_", starting with a letter or digit')
    .optional()
    .describe('Costs are filed under it; omitted: a slug of the name'),
  description: z.string().optional(),
  entry: z.string().optional().describe("The agent that gets the user's prompt; omitted: the first one"),
  prompts: z.array(z.string()).default([]).describe('Prompts that the window suggests'),
  limits: z
    .strictObject({
      runCost: usd.default(2).describe('Dollars a run'),
      depth: count.max(64).default(8).describe('Delegations below the first agent'),
      turns: count.default(200).describe('Model calls in a run'),
      tasks: count.max(100_000).default(500).describe('Tasks in a run'),
      seconds: z.number().positive().max(604_800).default(1800).describe('Working time of a run, without its waits'),
      fanOut: count.max(1000).default(8).describe('Tasks that one task has working at once; the rest queue'),
    })
    .prefault({}),
  models: z.record(key, modelSchema).default({}),
  tools: z.record(key, toolSchema).default({}),
  agents: z.record(agentId, agentSchema).default({}),
})

/** A team as its file spells it, without defaults. This is what the window edits. */
export type TeamDoc = z.input<typeof teamSchema>
export type AgentDoc = z.input<typeof agentSchema>
export type SkillDoc = z.input<typeof skillSchema>

/** A team with every default filled in. */
export type Team = z.output<typeof teamSchema>
export type Agent = z.output<typeof agentSchema>
export type Skill = z.output<typeof skillSchema>

export function slug(name: string): string {
  return name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')
}

export function teamId(team: Pick<TeamDoc, 'id' | 'name'>): string {
  return team.id ?? (slug(team.name) || team.name)
}

export function entryOf(team: Pick<TeamDoc, 'entry' | 'agents'>): string | undefined {
  return team.entry ?? Object.keys(team.agents ?? {})[0]
}

export function agentIn({ agents }: Team, id: string): Agent {
  const agent = Object.hasOwn(agents, id) ? agents[id] : undefined
  if (agent) return agent
  throw new Refusal('not-found', `The team has no agent "${id}". Its agents are: ${Object.keys(agents).join(', ')}.`)
}

/** The agents that `then` edges lead to from this one, however many steps away. */
export function stagesAfter({ agents }: Team, id: string): Set<string> {
  const stages = new Set(agents[id]?.then.map(({ to }) => to))
  for (const stage of stages) for (const { to } of agents[stage]?.then ?? []) stages.add(to)
  return stages
}

export function researches({ tools }: Team, agent: Agent): boolean {
  return agent.research ?? agent.tools.some((id) => Object.hasOwn(tools, id) && tools[id] && isSearch(tools[id]))
}

/** Its `name`, or its id made readable: "fact_checker" is "Fact checker". */
export function agentName(id: string, agent?: Pick<AgentDoc, 'name'>): string {
  return agent?.name || id.replace(/[-_]+/g, ' ').replace(/^./, (first) => first.toUpperCase())
}

/** What an agent's `model` stands for. `default` is the user's default model; undefined, a name that means nothing. */
export function modelOf(
  team: Pick<TeamDoc, 'models'>,
  agent: Pick<AgentDoc, 'model'>,
): ModelSpec | 'none' | 'default' | undefined {
  const name = agent.model
  if (name === undefined) return 'default'
  if (name === 'none') return 'none'
  if (team.models && Object.hasOwn(team.models, name)) return team.models[name]
  const provider = PROVIDERS.find((known) => name.startsWith(`${known}/`))
  return provider && { provider, id: name.slice(provider.length + 1) }
}
