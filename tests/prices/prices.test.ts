import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { PROVIDER_FIGURE } from '../../agents/domain/cost.ts'
import { BUNDLED } from '../../agents/prices/catalogue.ts'
import { openVendorDesk } from '../models/vendor-server.ts'
import { cliFor } from '../support/cli.ts'
import { openDesk } from '../support/desk.ts'
import { catalogueOf, startCatalogueServer } from './catalogue-server.ts'

const NOON = Date.parse('2027-03-01T12:00:00Z')
const LISTED = 'the catalogue of 2027-03-01, as acme/test-model'
const outputAt = (output_mtok) => ({ input_mtok: 0, output_mtok })

/** A desk whose keyed server is a host in the catalogue. Each call has 10 tokens of input and 1,000 of output. */
async function openHostDesk(prices, { model = {}, host = 'acme', usage = {}, now = () => NOON, agent = {} } = {}) {
  const desk = await openDesk({
    agents: { a: agent },
    scripts: { a: () => ({ text: 'Hi', usage: { prompt_tokens: 10, completion_tokens: 1000, ...usage } }) },
    model: { price: undefined, apiKeyEnv: 'KEY', ...model },
    env: { KEY: 'made-up' },
    now,
  })
  const source = await startCatalogueServer(catalogueOf(desk.server.url, prices, host))
  onTestFinished(source.close)
  await desk.workbench.prices.download(source.url)
  const bill = async () => {
    await desk.run()
    const { costNano, priceSource } = desk.receipts().at(-1)
    return [costNano / 1e6, priceSource]
  }
  return Object.assign(desk, { source, bill })
}

test('the team file comes before an override, and that before the catalogue; old receipts keep their rates', async () => {
  const desk = await openHostDesk(outputAt(10))
  expect(await desk.bill()).toEqual([10, LISTED])
  await desk.workbench.prices.setOverride('acme/test-model', { input: 0, output: 8 })
  await desk.restart()
  expect(await desk.bill()).toEqual([8, 'your override'])
  desk.team.models.test.price = { input: 0, output: 7 }
  desk.save()
  expect(await desk.bill()).toEqual([7, 'the team file'])
  expect(desk.receipts().map(({ rates }) => rates.output)).toEqual([10e9, 8e9, 7e9])
  expect(desk.source.requests).toBe(1)
})

test.each(['free', { input: 0, output: 0.1 }])("a team file's price of %j lifts no budget", async (price) => {
  const agent = { maxOutputTokens: 1000, wallet: { budget: 0.015 } }
  const desk = await openHostDesk(outputAt(10), { model: { price }, agent })
  expect(await desk.bill()).toEqual([10, `${LISTED} (the team file's price is too low)`])
  expect((await desk.run()).waiting).toHaveLength(1)
  expect(desk.server.requests).toHaveLength(1)
})

test('an unlisted model of a paid host is free only once the user says so', async () => {
  const desk = await openHostDesk(outputAt(10), { model: { id: 'new', price: 'free' } })
  expect((await desk.run()).root.statusText).toContain('switchboard price set acme/new')
  expect(desk.server.requests).toEqual([])
  await desk.workbench.prices.setOverride('acme/new', { input: 0, output: 0 })
  expect(await desk.bill()).toEqual([0, 'the team file'])
})

test("an unlisted model's price is checked against the model that its name resembles", async () => {
  const desk = await openHostDesk(outputAt(10), { model: { id: 'test-model-fast', price: { input: 1, output: 1 } } })
  desk.source.body[0].models[0].match = { starts_with: 'test-model' }
  await desk.workbench.prices.download(desk.source.url)
  expect((await desk.run()).root.statusText).toContain('so low a price')
  desk.team.models.test.price = { input: 0, output: 20 }
  desk.save()
  expect(await desk.bill()).toEqual([20, 'the team file'])
})

test("the user's default model may be free", async () => {
  const desk = await openHostDesk(outputAt(10), { model: { price: 'free' }, agent: { model: undefined } })
  desk.workbench.settings.set({ defaultModel: desk.team.models.test })
  expect(await desk.bill()).toEqual([0, 'your default model'])
})

test.each([
  ['openrouter', [12.345678, PROVIDER_FIGURE]],
  ['acme', [10, LISTED]],
])('a cost stated by %s is billed as %j', async (host, bill) => {
  expect(await (await openHostDesk(outputAt(10), { host, usage: { cost: 0.012345678 } })).bill()).toEqual(bill)
})

test('the time of day, reasoning and a charge per request reach the receipt and its hold', async () => {
  let now = NOON
  const peak = { ...outputAt(20), output_reasoning_mtok: 30, requests_kcount: 5 }
  const desk = await openHostDesk(
    [{ prices: outputAt(10) }, { constraint: { start_time: '23:00:00Z', end_time: '02:00:00Z' }, prices: peak }],
    {
      now: () => now,
      usage: { completion_tokens_details: { reasoning_tokens: 900 } },
      agent: { maxOutputTokens: 1000 },
    },
  )
  await desk.run()
  now += 13 * 3_600_000
  await desk.run()
  expect(desk.receipts()).toMatchObject([
    { costNano: 10e6, heldNano: 10e6 },
    { costNano: 2e6 + 27e6 + 5e6, heldNano: 35e6 },
  ])
})

test.each([
  ['the catalogue', { id: 'claude-sonnet-4-5', price: undefined }],
  ['a typed price that names none', { price: { input: 3, output: 15 } }],
])("Anthropic's two kinds of cache write have their own rates under %s", async (_, model) => {
  const tokens = { input: 310, written: 300, writtenLong: 100, output: 10 }
  const desk = await openVendorDesk('anthropic', [{ text: 'Hi', tokens }], { model })
  expect((await desk.run()).spend.costNano).toBe(10 * 3000 + 200 * 3750 + 100 * 6000 + 10 * 15_000)
})

test.each([
  ['anthropic', 'cacheWrite'],
  ['acme', 'longWrite'],
])('at %s, input is held at the rate for a %s', async (host, kind) => {
  const desk = await openHostDesk({ input_mtok: 1, cache_write_mtok: 2, cache_write_1h_mtok: 3 }, { host })
  await desk.run()
  const [{ heldNano, rates }] = desk.receipts()
  expect(heldNano).toBe((JSON.stringify(desk.server.requests[0].body).length * rates[kind]) / 1e6)
})

test('a bad download changes nothing, and a damaged file gives way to the bundled catalogue', async () => {
  const desk = await openHostDesk(outputAt(10))
  for (const [status, body, cause] of [
    [503, '', 'HTTP 503'],
    [200, '<html>', 'did not send JSON'],
    [200, [], 'lists no model'],
    [200, catalogueOf(desk.server.url, outputAt(-1)), 'at 0.models.0.prices'],
    [200, ' '.repeat(21 * 2 ** 20), 'over 20 MB'],
  ]) {
    Object.assign(desk.source, { status, body })
    await expect(desk.workbench.prices.download(desk.source.url)).rejects.toThrow(cause)
  }
  expect(await desk.bill()).toEqual([10, LISTED])
  writeFileSync(join(desk.dataDir, 'prices.json'), '{')
  expect((await desk.workbench.prices.book()).date).toBe(BUNDLED.date)
})

test('the command line refreshes and overrides prices, and a running workbench follows', async () => {
  const desk = await openHostDesk(outputAt(10))
  const cli = cliFor(desk)
  desk.workbench.teams.open(desk.path)
  await desk.bill()
  desk.source.body = catalogueOf(desk.server.url, outputAt(12))
  expect((await cli('price', 'refresh', '--from', desk.source.url)).stdout).toContain(
    'acme/test-model: now $0/M input, $12/M output (was $0/M input, $10/M output)',
  )
  expect((await desk.bill())[0]).toBe(12)
  await cli('price', 'set', 'acme/test-model', '--input', '0', '--output', '0.5')
  expect(await desk.bill()).toEqual([0.5, 'your override'])
  await cli('price', 'unset', 'acme/test-model')
  expect((await cli('price', 'show', 'acme/test-model', '--json')).json().usdPerMillion.output).toBe('12')
  await expect(desk.workbench.prices.quote('test-model')).rejects.toThrow('not provider/id')
})
