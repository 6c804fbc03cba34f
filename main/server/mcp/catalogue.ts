import { isDeepStrictEqual } from 'node:util'
import type { Tool } from '@modelcontextprotocol/server'
import * as z from 'zod'
import { WIRE_STATES } from '../../../agents/domain/a2a.ts'
import type { Caller } from '../../../agents/domain/serving.ts'
import { skillSchemaOf } from '../../../agents/domain/skill-input.ts'
import { agentIn, agentName, type Team } from '../../../agents/domain/team.ts'
import { rawSkillsOf } from '../../../agents/serving/raw-skills.ts'
import { isExposed, mayCall } from '../../../agents/serving/reception.ts'
import { nameFor } from '../../../agents/tools/tool-name.ts'
import { abilitiesOf } from '../a2a/abilities.ts'
import type { Site } from '../a2a/site.ts'
import type { Guest } from './passage.ts'

export type Offer = { tool: Tool } & (
  | { kind: 'skill'; agent: string; skill: string }
  | { kind: 'ask'; agent: string }
  | { kind: 'check' | 'cancel' }
)

const handle = z.string().max(200)
const file = z.strictObject({ name: z.string(), mediaType: z.string().optional(), base64: z.base64() })

export const askInput = z.strictObject({
  message: z.string().regex(/\S/, 'Write something').describe('The request, or the answer to a question'),
  handle: handle.optional().describe('From an earlier result: answers its question, or continues its conversation'),
  files: z.array(file).max(999).optional().describe('Files to send with the request'),
})
export const handleInput = z.strictObject({ handle: handle.describe('From an earlier result') })

const schemaOf = (input: z.ZodType) => z.toJSONSchema(input) as Tool['inputSchema']
const ASK_SCHEMA = schemaOf(askInput)

const outputSchema = {
  type: 'object',
  properties: {
    state: { type: 'string', enum: Object.keys(WIRE_STATES) },
    handle: { type: 'string' },
    text: { type: 'string', description: "The output's words" },
    data: { description: "The output's data; a list, if it has several pieces" },
    waitingFor: { type: 'string', enum: ['caller', 'owner'] },
    question: { type: 'string' },
    reason: { type: 'string', description: 'Why the task waits for the owner, or did not complete' },
  },
  required: ['state', 'handle'],
} satisfies Tool['outputSchema']

const READS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false }
const MAY_DO_ANYTHING = { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true }

const onHandle = (kind: 'check' | 'cancel', description: string, annotations: Tool['annotations']): Offer => ({
  kind,
  tool: { name: `${kind}_task`, description, inputSchema: schemaOf(handleInput), outputSchema, annotations },
})
const ON_HANDLES = [
  onHandle('check', 'Gives the state and output of an earlier call. Waits a while if it is still working.', READS),
  onHandle('cancel', 'Stops an earlier call that is working or waiting.', {
    ...MAY_DO_ANYTHING,
    idempotentHint: true,
    openWorldHint: false,
  }),
]

/** Every call looks for its tool here. A loaded team never changes: an edit of its file gives another. */
const offersByTeam = new WeakMap<Team, ReturnType<typeof offersOf>>()

/** The tools that this caller may call. A tool has the same name for every caller. */
export function offersTo(caller: Caller, team: Team): Offer[] {
  const all = offersByTeam.get(team) ?? offersOf(team)
  offersByTeam.set(team, all)
  const offers = all.filter(({ agent }) => mayCall(caller, agent))
  return offers.length > 0 ? [...offers, ...ON_HANDLES] : []
}

/** Gives a check, to be repeated, that calls back when the team's file or the caller's terms have changed its tools. */
export function offersWatch(site: Site, guest: Guest, onChange: () => void): () => void {
  const read = () => offersTo(guest.identify(), site.team().team)
  let known = read()
  return () => {
    const before = known
    known = read()
    if (!isDeepStrictEqual(before, known)) onChange()
  }
}

function offersOf(team: Team) {
  const names = new Set(ON_HANDLES.map(({ tool }) => tool.name))
  return Object.keys(team.agents)
    .filter((agent) => isExposed(team, agent))
    .flatMap((agent) => [askOffer(team, agent), ...skillOffers(team, agent, names)])
}

function askOffer(team: Team, agent: string) {
  const { name, description, skills } = abilitiesOf(team, agent)
  const patterns = skills.flatMap(({ examples = [] }) => examples).map((pattern) => `"${pattern}"`)
  const tool = {
    name: `ask_${agent}`,
    title: `Ask ${name}`,
    description: patterns.length > 0 ? `${description}\nIt understands: ${patterns.join(', ')}` : description,
    inputSchema: ASK_SCHEMA,
    outputSchema,
    annotations: MAY_DO_ANYTHING,
  }
  return { kind: 'ask', agent, tool } as const
}

function skillOffers(team: Team, agent: string, names: Set<string>) {
  return rawSkillsOf(team, agent).map(({ skill, onlyReads }) => {
    const title = `${agentName(agent, agentIn(team, agent))}: ${agentName(skill.id, skill)}`
    const tool = {
      name: nameFor(`${agent}_${skill.id}`, names),
      title,
      description: skill.description || skill.patterns[0] || title,
      inputSchema: skillSchemaOf(skill),
      outputSchema,
      annotations: onlyReads ? READS : MAY_DO_ANYTHING,
    }
    return { kind: 'skill', agent, skill: skill.id, tool } as const
  })
}
