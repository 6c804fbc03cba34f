import * as z from 'zod'
import { parseUsd } from '../domain/money.ts'
import { usd } from '../domain/schema-fields.ts'

const usageSchema = z.object({
  cost: usd,
  is_byok: z.boolean().nullish(),
  cost_details: z.object({ upstream_inference_cost: usd.nullish() }).nullish(),
})

/**
 * The cost in OpenRouter's usage. With a key of the user's own behind it, `cost` is only OpenRouter's fee, and the
 * provider bills the rest. Undefined unless the whole cost is stated.
 */
export function statedCostNano(rawUsage: unknown): number | undefined {
  const usage = usageSchema.safeParse(rawUsage).data
  if (!usage) return undefined
  const upstream = usage.cost_details?.upstream_inference_cost ?? undefined
  const ownKey = usage.is_byok ?? (upstream ?? 0) > usage.cost
  if (!ownKey) return toNano(usage.cost)
  return upstream === undefined ? undefined : toNano(usage.cost) + toNano(upstream)
}

/** By its decimal digits, to the nearest nano-dollar; what is above zero stays so. */
function toNano(dollars: number): number {
  return parseUsd(dollars.toFixed(9)) || Number(dollars > 0)
}
