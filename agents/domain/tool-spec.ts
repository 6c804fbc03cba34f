import * as z from 'zod'
import { address, envName } from './schema-fields.ts'

export const toolSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('tavily'), apiKeyEnv: envName.optional() }),
  z.strictObject({ kind: z.literal('folder'), path: z.string() }),
  z.strictObject({
    kind: z.literal('mcp'),
    command: z.string().optional(),
    args: z.array(z.string()).optional(),
    url: address.optional(),
  }),
])
