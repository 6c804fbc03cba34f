import * as z from 'zod'
import { address, count, envName, usd } from './schema-fields.ts'

export const PROVIDERS = ['openai-compatible', 'openai', 'anthropic', 'google', 'builtin'] as const

const priceSchema = z
  .strictObject({ input: usd, cachedInput: usd.optional(), cacheWrite: usd.optional(), output: usd })
  .describe('Dollars per million tokens')

export const modelSchema = z.strictObject({
  provider: z.enum(PROVIDERS),
  id: z.string().min(1),
  baseUrl: address.optional(),
  apiKeyEnv: envName.optional(),
  contextTokens: count
    .optional()
    .describe('How much the model can read at once; omitted: the catalogue, else what its server says'),
  file: z.string().min(1).optional().describe('For `builtin`: a GGUF file of your own'),
  price: z.union([z.literal('free'), priceSchema]).optional(),
})

export type ModelSpec = z.output<typeof modelSchema>
export type Price = z.output<typeof priceSchema>
