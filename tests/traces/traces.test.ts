import { expect, onTestFinished, test } from 'vitest'
import { cliFor, startCli } from '../support/cli.ts'
import { asks, gate, openDesk, PATIENCE, replies } from '../support/desk.ts'
import { listen, toolDesk } from '../tools/tool-desk.ts'
import { startCollector } from './collector.ts'

const COST = 'switchboard.cost.nano_usd'
const sum = (spans, name) => spans.reduce((total, { attributes }) => total + (attributes[name] ?? 0), 0)
const named = (spans, start) => spans.filter(({ name }) => name.startsWith(start))

async function collect(answer = undefined) {
  const collector = await startCollector(answer)
  onTestFinished(collector.close)
  return collector
}

async function tracedDesk(options, { content = false, answer = undefined } = {}) {
  const [desk, collector] = [await openDesk(options), await collect(answer)]
  desk.workbench.traces.configure({ url: collector.url, content }, 'Authorization: Bearer collector-secret')
  return { desk, collector, spans: collector.spans }
}

const TEAM = {
  agents: { manager: { connections: ['east', 'clerk'] }, east: { fee: 0.02 }, clerk: replies('Filed') },
  scripts: {
    manager: asks('east', 'clerk'),
    east: () => ({ text: 'Tulips', tokens: { input: 900, cached: 400, output: 30 } }),
  },
  model: { apiKeyEnv: 'MODEL_KEY' },
  env: { MODEL_KEY: 'model-secret-0123456789' },
}

test('a run is sent once, as nested spans whose costs and tokens add up to the ledger', async () => {
  const { desk, collector, spans } = await tracedDesk(TEAM)
  const bystander = desk.open()
  const heard = []
  bystander.journal.subscribe('', ({ fact }) => heard.push(fact))
  const run = await desk.run('Plant the garden')
  await expect.poll(() => heard.at(-1), PATIENCE).toMatchObject({ type: 'run-state', state: 'completed' })
  await bystander.close()
  await desk.restart()

  expect(collector.requests).toMatchObject([
    { path: '/v1/traces', headers: { authorization: 'Bearer collector-secret' } },
  ])
  const byId = new Map(spans.map((span) => [span.id, span]))
  expect(spans.map(({ name, parentId }) => `${byId.get(parentId)?.name} > ${name}`).sort()).toEqual([
    'invoke_agent Clerk > execute_tool reply',
    'invoke_agent East > chat test-model',
    'invoke_agent Manager > chat test-model',
    'invoke_agent Manager > chat test-model',
    'invoke_agent Manager > invoke_agent Clerk',
    'invoke_agent Manager > invoke_agent East',
    'undefined > invoke_agent Manager',
  ])
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1)
  expect(spans[0]).toMatchObject({ startMs: run.root.openedAt, endMs: run.root.endedAt })
  for (const { parentId, startMs, endMs } of spans.slice(1)) {
    const times = [byId.get(parentId).startMs, startMs, endMs, byId.get(parentId).endMs]
    expect(times).toEqual(times.toSorted())
  }
  const ledger = desk.workbench.books.reports.runSpend(run.runId)
  expect(sum(spans, COST)).toBe(ledger.costNano)
  expect(sum(spans, COST)).toBe(desk.server.bills.reduce((total, { nano }) => total + nano, 0))
  expect(sum(spans, 'gen_ai.usage.input_tokens')).toBe(ledger.inputTokens)
  expect(sum(spans, 'gen_ai.usage.cache_read.input_tokens')).toBe(ledger.cachedInputTokens)
  expect(sum(spans, 'switchboard.fee.nano_usd')).toBe(20_000_000)
  expect(collector.requests[0].text).not.toMatch(/garden|Tulips|Filed|Job 1|secret/)
})

test('with content it has whole prompts and answers, and still no key', async () => {
  const { desk, collector, spans } = await tracedDesk(TEAM, { content: true })
  const prompt = `${'Plant the garden. '.repeat(200)}Then rest.`
  await desk.run(prompt)
  await desk.restart()
  expect(JSON.parse(spans[0].attributes['gen_ai.input.messages'])).toEqual([
    { role: 'user', parts: [{ type: 'text', content: prompt }] },
  ])
  expect(spans[0].attributes['gen_ai.output.messages']).toContain('Tulips + Filed')
  const [first] = named(spans, 'chat')
  expect(JSON.parse(first.attributes['switchboard.request'])).toEqual(desk.server.requests[0].body)
  expect(JSON.parse(first.attributes['gen_ai.output.messages'])[0].finish_reason).toBe('tool_call')
  expect(collector.requests[0].text).not.toContain('secret')
})

test('a call that broke off is an error with an estimated cost, and a repeated key is not passed on', async () => {
  const writer = ({ prompt }) =>
    prompt === 'drop' ? { text: 'Half', drop: true } : { error: { status: 400, message: `No ${TEAM.env.MODEL_KEY}` } }
  const { desk, collector, spans } = await tracedDesk(
    { ...TEAM, agents: { writer: {} }, scripts: { writer } },
    { content: true },
  )
  const run = await desk.run('drop')
  await desk.run('refuse')
  await desk.restart()
  expect(spans.slice(0, 2)).toMatchObject([
    { failed: true, reason: run.root.statusText, attributes: { 'error.type': 'failed' } },
    { failed: true, attributes: { 'error.type': 'cut_off', 'switchboard.cost.basis': 'estimated' } },
  ])
  expect(sum(spans, COST)).toBe(run.spend.costNano)
  expect(spans.at(-1)).toMatchObject({ name: 'invoke_agent Writer', failed: true })
  expect(collector.requests.map(({ text }) => text).join()).not.toContain('model-secret')
})

test('an unknown cost is not sent as zero dollars, and a correction goes to its call', async () => {
  const desk = await openDesk({ agents: { writer: {} }, model: { price: undefined } })
  const { url, spans } = await collect()
  const { runId } = await desk.run()
  await desk.workbench.traces.send(runId, { url, content: false })
  desk.team.models.test.price = { input: 1, output: 2 }
  desk.save()
  const costNano = await desk.workbench.books.reprice(desk.load(), runId)
  await desk.workbench.traces.send(runId, { url, content: false })
  const [before, after] = named(spans, 'chat')
  expect(before.attributes['switchboard.cost.basis']).toBe('unknown')
  expect(Object.keys(before.attributes)).not.toContain('gen_ai.usage.cost')
  expect(after).toMatchObject({ id: before.id, attributes: { [COST]: costNano, 'gen_ai.usage.cost': costNano / 1e9 } })
})

test('a paid tool’s span has its cost, and a failed one is an error whose words stay here', async () => {
  const search = await listen((_, response) => response.end(JSON.stringify({ results: [], usage: { credits: 1 } })))
  const desk = await toolDesk(
    { search: { kind: 'tavily', baseUrl: search.url } },
    { env: { TAVILY_API_KEY: 'tvly-key' } },
  )
  const { url, spans, requests } = await collect()
  const run = await desk.call([
    ['search', { queries: ['tulips'] }],
    ['search', { queries: { tulips: true } }],
  ])
  await desk.workbench.traces.send(run.runId, { url, content: false })
  expect(named(spans, 'execute_tool').toSorted((a, b) => a.failed - b.failed)).toMatchObject([
    { failed: false, attributes: { [COST]: 8_000_000 } },
    { failed: true, reason: undefined, attributes: { 'error.type': 'tool_failed' } },
  ])
  expect(sum(spans, COST)).toBe(run.spend.costNano)
  expect(requests[0].text).not.toMatch(/tulips|tvly/)
})

test('a collector that stalls and then fails holds up no run, and leaves a note', async () => {
  const stall = gate()
  const { desk, collector } = await tracedDesk(
    { agents: { writer: {} } },
    { answer: () => stall.promise.then(() => 401) },
  )
  const runs = [await desk.run(), await desk.run()]
  await expect.poll(() => collector.requests.length, PATIENCE).toBe(1)
  stall.resolve()
  await desk.restart()
  for (const { runId } of runs) {
    const notes = [{ text: expect.stringMatching(/not sent.*HTTP 401.*switchboard trace/) }]
    expect(desk.workbench.runs.view(runId)).toMatchObject({ state: 'completed', notes })
  }
})

test('headers stay with their origin, apart from a model’s key, and bad settings change nothing', async () => {
  const { desk, collector } = await tracedDesk({ agents: { writer: {} } })
  const { traces, secrets, settings } = desk.workbench
  const other = await collect()
  await traces.test(other.url)
  expect(other.requests[0].headers.authorization).toBeUndefined()
  expect(secrets.get(collector.url)).toBeUndefined()

  const target = (url) => ({ url, content: false })
  expect(() => traces.configure(target('localhost:4318'))).toThrow('whole address')
  expect(() => traces.configure(target(other.url.replace('//', '//me:pw@')))).toThrow('in a header')
  expect(() => traces.configure(target(other.url), 'a: b\r\nbare-token')).toThrow(/^Line 2 (?!.*bare-token)/)
  expect(settings.get().traces.url).toBe(`${collector.url}/v1/traces`)
  expect(traces.hasHeaders()).toBe(true)

  traces.configure(null)
  await desk.run()
  await desk.restart()
  expect(collector.requests).toEqual([])
})

test('the command prints a trace or sends it, with the environment’s headers only where they belong', async () => {
  const desk = await openDesk({ agents: { writer: {} } })
  const [theirs, other] = [await collect(), await collect()]
  const { runId } = await desk.run('Plant the garden')
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: theirs.url, OTEL_EXPORTER_OTLP_HEADERS: 'X-Key=env-secret' }
  const [printed, ...sent] = await Promise.all([
    cliFor(desk)('trace', runId),
    startCli(desk.dataDir, ['trace', runId, '--to', theirs.url, '--content'], env).done,
    startCli(desk.dataDir, ['trace', runId, '--to', other.url], env).done,
  ])
  expect(printed.json().resourceSpans[0].scopeSpans[0].spans).toHaveLength(2)
  expect(sent.map(({ status }) => status)).toEqual([0, 0])
  expect(theirs.requests).toMatchObject([
    { headers: { 'x-key': 'env-secret' }, text: expect.stringContaining('garden') },
  ])
  expect(JSON.stringify([printed.stdout, other.requests])).not.toMatch(/env-secret|garden/)
})
