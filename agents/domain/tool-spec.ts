import * as z from 'zod'
import { address, envName, usd } from './schema-fields.ts'

export const PERMISSIONS = ['allow', 'ask', 'off'] as const
export type Permission = (typeof PERMISSIONS)[number]

/** In `permissions`, it stands for every operation that is not named. */
export const OTHERS = '*'
export const TAVILY = { address: 'https://api.tavily.com', keyEnv: 'TAVILY_API_KEY', creditPriceUsd: 0.008 }

const common = {
  permissions: z
    .record(z.string().min(1), z.enum(PERMISSIONS))
    .optional()
    .describe('By operation, with "*" for the rest. Omitted: what changes things asks, and the rest is allowed'),
  timeoutSeconds: z
    .number()
    .positive()
    .max(3600)
    .optional()
    .describe('The longest that one call may take; omitted: 60'),
}

const REFERS = `\${VARIABLE} is taken from the environment, and \${secret:NAME} from the keychain`

export const toolSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('tavily'),
    apiKeyEnv: envName.optional(),
    baseUrl: address.optional(),
    creditPrice: usd.optional().describe(`Dollars a credit; omitted: ${TAVILY.creditPriceUsd}`),
    ...common,
  }),
  z.strictObject({ kind: z.literal('searxng'), url: address, ...common }),
  z.strictObject({ kind: z.literal('fetch'), ...common }),
  z.strictObject({ kind: z.literal('folder'), path: z.string().min(1), ...common }),
  z.strictObject({
    kind: z.literal('mcp'),
    command: z.string().min(1).optional(),
    args: z.array(z.string()).optional(),
    cwd: z.string().min(1).optional().describe("Where the command starts; omitted: the team's folder"),
    env: z.record(envName, z.string()).optional().describe(REFERS),
    url: address.optional(),
    headers: z
      .record(z.string().regex(/^[\w.-]+$/, 'give the name of a header'), z.string())
      .optional()
      .describe(REFERS),
    ...common,
  }),
])

/** A tool as a team file has it. It has no defaults, so this is also what the window edits. */
export type ToolConfig = z.output<typeof toolSchema>
export type ToolKind = ToolConfig['kind']
export type ToolOf<Kind extends ToolKind> = Extract<ToolConfig, { kind: Kind }>

/** The operations of each kind, and whether they change things. An MCP server names its own. */
export const OPERATIONS = {
  tavily: { search: false },
  searxng: { search: false },
  fetch: { fetch: false },
  folder: { list: false, search: false, read: false, write: true },
} as const satisfies Record<Exclude<ToolKind, 'mcp'>, Record<string, boolean>>

export interface OperationView {
  name: string
  /** For an MCP server, this is the server's own text. */
  description: string
  changes: boolean
  /** The one in force: the file's, or else the default. */
  permission: Permission
}

export interface ToolSecret {
  name: string
  /** `keychain`: it can be entered. `environment`: only the variable of this name gives it. */
  source: 'keychain' | 'environment'
  isSet: boolean
}

export function isSearch(spec: Pick<ToolConfig, 'kind'> | undefined): boolean {
  return spec?.kind === 'tavily' || spec?.kind === 'searxng'
}

export function permissionOf(
  { permissions = {} }: Pick<ToolConfig, 'permissions'>,
  operation: string,
  changes: boolean,
): Permission {
  const named = Object.hasOwn(permissions, operation) ? permissions[operation] : permissions[OTHERS]
  return named ?? (changes ? 'ask' : 'allow')
}

/** A skill names `tool.operation`, or the tool alone where that has one operation. */
export function splitToolName(name: string): { tool: string; operation: string | undefined } {
  const dot = name.indexOf('.')
  return dot < 0 ? { tool: name, operation: undefined } : { tool: name.slice(0, dot), operation: name.slice(dot + 1) }
}
