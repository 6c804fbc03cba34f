import { readFileSync } from 'node:fs'
import { calcPrice, waitForUpdate } from '@pydantic/genai-prices'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { costNano } from '../../agents/domain/cost.ts'
import { BUNDLED, Catalogue } from '../../agents/prices/catalogue.ts'
import { providersSchema } from '../../agents/prices/catalogue-schema.ts'
import { statedCostNano } from '../../agents/prices/stated-cost.ts'
import { listedTariff, worstCaseNano } from '../../agents/prices/tariff.ts'

const NOW = Date.parse('2027-01-02T12:00:00Z')
const theirs = await waitForUpdate()
const catalogue = new Catalogue(BUNDLED.date, providersSchema.parse(JSON.parse(JSON.stringify(theirs))))
const tariffOf = (listing) => listedTariff({ name: listing.id, listing }, '', () => NOW)

/** Either side of each moment at which a price changes. */
function momentsOf({ prices }) {
  const edges = [prices].flat().flatMap(({ constraint }) => {
    if (!constraint) return []
    return constraint.start_date ?? [constraint.start_time, constraint.end_time].map((time) => `2027-01-02T${time}`)
  })
  return [NOW, ...edges.flatMap((edge) => [Date.parse(edge) - 1, Date.parse(edge)])]
}

/** With `mixed`, every kind of token; otherwise only plain input and output. */
function usageOf(inputTokens, mixed) {
  const part = (share) => (mixed ? Math.floor(inputTokens * share) : 0)
  const cache = { cachedInputTokens: part(0.4), cacheWriteTokens: part(0.3), longWriteTokens: part(0.1) }
  return { inputTokens, ...cache, outputTokens: 7919, reasoningTokens: mixed ? 3001 : 0 }
}

test('costs agree with calcPrice to a nano-dollar for every model, tier and date, and holds cover them', () => {
  const counts = { models: 0, cases: 0 }
  const faults = []
  for (const [p, provider] of catalogue.providers.entries()) {
    for (const [m, listing] of provider.models.entries()) {
      const tariff = tariffOf(listing)
      if (!tariff) continue
      counts.models++
      const alone = { ...theirs[p], models: [{ ...theirs[p].models[m], match: { equals: 'it' } }] }
      const sizes = [1237, 999_983, ...tariff.tierStarts.flatMap((start) => [start, start + 1])]
      const usages = sizes.flatMap((size) => [usageOf(size, false), usageOf(size, true)])
      for (const [at, usage] of momentsOf(listing).flatMap((at) => usages.map((usage) => [at, usage]))) {
        const counted = {
          input_tokens: usage.inputTokens,
          cache_read_tokens: usage.cachedInputTokens,
          cache_write_tokens: usage.cacheWriteTokens,
          cache_write_1h_tokens: usage.longWriteTokens,
          output_tokens: usage.outputTokens,
          output_reasoning_tokens: usage.reasoningTokens,
        }
        const expected = calcPrice(counted, 'it', { provider: alone, timestamp: new Date(at) }).total_price * 1e9
        const nano = costNano(usage, tariff.ratesFor(usage.inputTokens, at))
        const held = worstCaseNano(tariff, usage.inputTokens + 50, usage.outputTokens, at - 1000)
        // Up to one from rounding the sum up, and half from a rate that is finer than a nano-dollar a million.
        if (nano - expected > 1.51 || expected - nano > 0.51 || held < nano) faults.push([listing.id, nano, expected])
        counts.cases++
      }
    }
  }
  expect(faults).toEqual([])
  expect(counts.models).toBeGreaterThan(1700)
  console.info(counts)
})

test('the date of the bundled catalogue is that of the installed release', () => {
  const manifest = new URL('../../node_modules/@pydantic/genai-prices/package.json', import.meta.url)
  expect(JSON.parse(readFileSync(manifest, 'utf8')).version).toBe(BUNDLED.version)
})

test('a listed name is never priced as another model than calcPrice takes it for', () => {
  const others = catalogue.providers.flatMap(({ id: providerId, models }) =>
    models.flatMap(({ id }) => {
      const expected = calcPrice({}, id, { providerId })?.model.id
      const found = catalogue.find(providerId, id)?.listing.id
      return expected && found !== expected && found !== id ? [[providerId, id, found, expected]] : []
    }),
  )
  expect(others).toEqual([])
})

test.each([
  ['anthropic', 'claude-sonnet-4-5-20250929', 'anthropic/claude-sonnet-4-5'],
  ['anthropic', 'claude-3-5-sonnet-latest', 'anthropic/claude-3-5-sonnet'],
  ['openai', 'gpt-5-nano-2025-08-07', 'openai/gpt-5-nano'],
  ['google', 'models/gemini-2.5-pro-preview-06-05', 'google/gemini-2.5-pro'],
  ['google', 'gemini-2.0-flash-001', 'google/gemini-2.0-flash'],
  [undefined, 'GPT-4o-mini', 'openai/gpt-4o-mini'],
  ['anthropic', 'claude-opus-4-6-fast', undefined],
  ['anthropic', 'claude-opus-4-10', undefined],
  ['openai', 'gpt-5-nano-pro', undefined],
  ['google', 'gemini-2.5-pro-deep-think', undefined],
])('at %s, %s is priced as %s', (provider, id, name) => {
  expect(catalogue.find(provider, id)?.name).toBe(name)
})

test.each([
  ['https://openrouter.ai/api/v1', 'openrouter'],
  ['https://API.openai.com:443/v1', 'openai'],
  ['https://api.moonshot.ai/v1', 'moonshotai'],
  ['https://openrouter.ai.example/v1', undefined],
])('%s belongs to %s', (address, host) => {
  expect(catalogue.hostOf(address)).toBe(host)
})

test.each([
  [{ cost: 0.1 + 0.2 }, 300_000_000],
  [{ cost: 1e-12 }, 1],
  [{ cost: 0.002, is_byok: false, cost_details: { upstream_inference_cost: 0.002 } }, 2_000_000],
  [{ cost: 0.0001, is_byok: true, cost_details: { upstream_inference_cost: 0.002 } }, 2_100_000],
  [{ cost: 0, cost_details: { upstream_inference_cost: 0.002 } }, 2_000_000],
  [{ cost: 0, is_byok: true }, undefined],
  [{ cost: -1 }, undefined],
  [{ cost: '0.1' }, undefined],
])('the stated cost %j is %s nano-dollars', (usage, nano) => {
  expect(statedCostNano(usage)).toBe(nano)
})

test('a stated cost of whole nano-dollars is read exactly', async () => {
  const exact = fc.property(fc.integer({ min: 0, max: 1e13 }), (nano) => statedCostNano({ cost: nano / 1e9 }) === nano)
  await fc.assert(exact, { seed: 5 })
})
