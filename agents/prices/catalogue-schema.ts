import type { MatchLogic } from '@pydantic/genai-prices'
import * as z from 'zod'
import { usd } from '../domain/schema-fields.ts'

const name = z.string().min(1).max(500)
const pattern = name.refine((source) => {
  try {
    return Boolean(new RegExp(source))
  } catch {
    return false
  }
}, 'not a regular expression')

const rule: z.ZodType<MatchLogic> = z.lazy(() =>
  z.union([
    z.object({ equals: name }),
    z.object({ or: z.array(rule) }),
    z.object({ and: z.array(rule) }),
    z.object({ starts_with: name }),
    z.object({ ends_with: name }),
    z.object({ contains: name }),
    z.object({ regex: pattern }),
  ]),
)

const tiered = z.object({ base: usd, tiers: z.array(z.object({ start: z.int().min(0), price: usd })) })
const sheet = z.record(z.string(), z.union([usd, tiered]).optional())
const time = z.string().refine((text) => !Number.isNaN(msOfDay(text)), 'not a time of day')
const constraint = z.union([z.object({ start_date: z.iso.date() }), z.object({ start_time: time, end_time: time })])

const model = z.object({
  id: name,
  match: rule,
  context_window: z.int().min(1).nullish(),
  prices: z.union([z.array(z.object({ constraint: constraint.nullish(), prices: sheet })).min(1), sheet]),
})

/** What is used of the genai-prices format. Everything else is dropped. */
export const providersSchema = z
  .array(
    z.object({
      id: name,
      api_pattern: pattern,
      model_match: rule.nullish(),
      fallback_model_providers: z.array(name).nullish(),
      models: z.array(model),
    }),
  )
  .refine((providers) => providers.some(({ models }) => models.length > 0), 'it lists no model')

export type Provider = z.output<typeof providersSchema>[number]
export type Listing = z.output<typeof model>
/** Dollars, by unit: `input_mtok` is for a million input tokens. */
export type Sheet = z.output<typeof sheet>
export type Constraint = z.output<typeof constraint>

export const DAY_MS = 86_400_000

/** For "16:30:00Z", or a time with an offset. */
export function msOfDay(time: string): number {
  return /(Z|[+-]\d\d:\d\d)$/.test(time) ? Date.parse(`1970-01-02T${time}`) % DAY_MS : Number.NaN
}
