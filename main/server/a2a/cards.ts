import type { JsonObject } from '../../../agents/domain/a2a.ts'
import { exactUsd } from '../../../agents/domain/money.ts'
import { type Caller, COST_EXTENSION } from '../../../agents/domain/serving.ts'
import type { Abilities } from './abilities.ts'

/** A 1.0 skill has no field for its input, so the schemas are this extension's parameters. */
export const INPUTS_EXTENSION = 'urn:switchboard:extension:skill-inputs:v1'
const TERMS_EXTENSION = 'urn:switchboard:extension:caller-terms:v1'

const PROTO_SCHEMES = {
  bearer: { httpAuthSecurityScheme: { scheme: 'Bearer' } },
  apiKey: { apiKeySecurityScheme: { location: 'header', name: 'x-api-key' } },
}
const PROTO_REQUIREMENTS: JsonObject[] = [{ schemes: { bearer: {} } }, { schemes: { apiKey: {} } }]

interface CardFacts extends Abilities {
  id: string
  /** The server's address, as the reader of the card knows it. */
  base: string
  grpcAddress?: string
  needsToken: boolean
  /** Makes it that caller's extended card. */
  caller?: Caller
}

export function currentCard(facts: CardFacts): JsonObject {
  const { id, base, grpcAddress, needsToken } = facts
  const at = (protocolBinding: string, url: string, protocolVersion = '1.0') => ({
    url,
    protocolBinding,
    protocolVersion,
  })
  return {
    ...common(facts),
    supportedInterfaces: [
      at('JSONRPC', `${base}/agents/${id}/a2a`),
      at('HTTP+JSON', `${base}/agents/${id}/rest`),
      ...(grpcAddress ? [{ ...at('GRPC', grpcAddress), tenant: id }] : []),
      at('JSONRPC', `${base}/agents/${id}/a2a`, '0.3'),
      at('HTTP+JSON', `${base}/agents/${id}/rest`, '0.3'),
    ],
    capabilities: { ...capabilities(facts), extendedAgentCard: true },
    securitySchemes: PROTO_SCHEMES,
    ...(needsToken && { securityRequirements: PROTO_REQUIREMENTS }),
    skills: facts.skills,
  }
}

export function card03(facts: CardFacts): JsonObject {
  const { id, base, needsToken, skills, inputSchemas } = facts
  return {
    ...common(facts),
    protocolVersion: '0.3.0',
    url: `${base}/agents/${id}/a2a`,
    preferredTransport: 'JSONRPC',
    additionalInterfaces: [{ url: `${base}/agents/${id}/rest`, transport: 'HTTP+JSON' }],
    capabilities: capabilities(facts),
    supportsAuthenticatedExtendedCard: true,
    securitySchemes: {
      bearer: { type: 'http', scheme: 'bearer' },
      apiKey: { type: 'apiKey', in: 'header', name: 'x-api-key' },
    },
    ...(needsToken && { security: [{ bearer: [] }, { apiKey: [] }] as JsonObject[] }),
    skills: skills.map((skill) => {
      const inputSchema = inputSchemas[skill.id]
      return { ...skill, ...(inputSchema && { inputSchema }) }
    }),
  }
}

/** A 0.3 card as that version's protocol buffers spell it. */
export function protoCard03(card: JsonObject): object {
  const skills = (card.skills as JsonObject[]).map(({ inputSchema: _, ...skill }) => skill)
  return { ...card, skills, securitySchemes: PROTO_SCHEMES, security: card.security && PROTO_REQUIREMENTS }
}

export function earlyCard(facts: CardFacts): JsonObject {
  const { id, base, needsToken, skills, inputSchemas } = facts
  return {
    ...common(facts),
    url: `${base}/v1/a2a/${id}`,
    capabilities: { streaming: true, pushNotifications: true },
    ...(needsToken && { authentication: { schemes: ['ApiKey', 'Bearer'] } }),
    skills: skills.map((skill) => ({ ...skill, inputSchema: inputSchemas[skill.id]?.properties ?? {} })),
  }
}

function common({ name, description, takesFiles }: CardFacts) {
  const modes = ['text/plain', 'application/json', ...(takesFiles ? ['*/*'] : [])]
  return { name, description, version: '1.0', defaultInputModes: modes, defaultOutputModes: modes }
}

function capabilities({ inputSchemas, caller }: CardFacts) {
  const extensions: JsonObject[] = [
    { uri: COST_EXTENSION, description: "Reports a task's tokens and cost in its metadata." },
  ]
  if (Object.keys(inputSchemas).length > 0) {
    const description = 'The data part { "skill": ID, "input": {...} } calls a skill. These are the schemas of "input".'
    extensions.push({ uri: INPUTS_EXTENSION, description, params: inputSchemas })
  }
  if (caller) {
    const { name, rate, dailyBudgetNano } = caller
    const params = { name, dailyBudgetUsd: exactUsd(dailyBudgetNano), ...(rate && { requestsPerSecond: rate }) }
    extensions.push({ uri: TERMS_EXTENSION, description: 'The limits of the token that asked for this card.', params })
  }
  return { streaming: true, pushNotifications: true, extensions }
}
