import * as z from 'zod'
import { isLoopback as isLoopbackHost } from './remote.ts'
import { count, envName, keylessAddress, usd } from './schema-fields.ts'

export const PROVIDERS = ['openai-compatible', 'openai', 'anthropic', 'google', 'builtin'] as const

export const EFFORTS = ['low', 'medium', 'high'] as const

/** Each vendor's own address, and the variables that usually hold its key. */
export const VENDORS: Partial<Record<ModelSpec['provider'], { origin: string; version: string; variables: string[] }>> =
  {
    openai: { origin: 'https://api.openai.com', version: 'v1', variables: ['OPENAI_API_KEY'] },
    anthropic: { origin: 'https://api.anthropic.com', version: 'v1', variables: ['ANTHROPIC_API_KEY'] },
    google: {
      origin: 'https://generativelanguage.googleapis.com',
      version: 'v1beta',
      variables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    },
  }

export const priceSchema = z
  .strictObject({ input: usd, cachedInput: usd.optional(), cacheWrite: usd.optional(), output: usd })
  .describe('Dollars per million tokens')

export const modelSchema = z.strictObject({
  provider: z.enum(PROVIDERS),
  id: z.string().min(1),
  baseUrl: keylessAddress.optional(),
  apiKeyEnv: envName.optional(),
  contextTokens: count
    .optional()
    .describe('How much the model can read at once; omitted: the catalogue, else what its server says'),
  reasoning: z.enum(EFFORTS).optional().describe('How hard the model thinks; omitted: as its provider sees fit'),
  file: z.string().min(1).optional().describe('For `builtin`: a GGUF file of your own'),
  price: z.union([z.literal('free'), priceSchema]).optional(),
})

export type ModelSpec = z.output<typeof modelSchema>
export type Price = z.output<typeof priceSchema>

export function isLoopback(address: string): boolean {
  return isLoopbackHost(URL.parse(address.trim())?.hostname ?? '')
}
