import { calcPrice } from '@pydantic/genai-prices'
import { describe, expect, test } from 'vitest'
import { endpointOf } from '../../agents/models/endpoint.ts'
import { keySlot } from '../../agents/store/secrets.ts'
import { openDesk, replies } from '../support/desk.ts'
import { KEY, openVendorDesk } from './vendor-server.ts'
import { VENDOR_NAMES } from './vendor-streams.ts'

const ASK = {
  text: 'Asking now',
  thought: 'sealed-thought',
  calls: [
    ['ask_b', { message: 'Één' }],
    ['ask_b', { message: '二' }],
  ],
}
const QUESTION = { thought: 'sealed-thought', calls: [['request_input', { question: 'When?' }]] }
const agents = { a: { connections: ['b'] }, b: replies('Got {text}') }

const SECOND_REQUEST = {
  openai: {
    url: '/v1/responses',
    headers: { authorization: `Bearer ${KEY}` },
    body: {
      store: false,
      max_output_tokens: 4096,
      reasoning: { effort: 'low' },
      input: [
        { role: 'user' },
        { type: 'reasoning', encrypted_content: 'sealed-thought' },
        { role: 'assistant', content: 'Asking now' },
        ...['c0', 'c1'].map((call_id) => ({ type: 'function_call', call_id })),
        ...['c0', 'c1'].map((call_id) => ({ type: 'function_call_output', call_id })),
      ],
    },
  },
  anthropic: {
    url: '/v1/messages',
    headers: { 'x-api-key': KEY },
    body: {
      max_tokens: 4096,
      output_config: { effort: 'low' },
      messages: [
        { role: 'user' },
        {
          content: [
            { thinking: 'Hm.', signature: 'sealed-thought' },
            { text: 'Asking now' },
            { input: { message: 'Één' } },
            { id: 'c1' },
          ],
        },
        { content: [{ tool_use_id: 'c0' }, { tool_use_id: 'c1', cache_control: { type: 'ephemeral' } }] },
      ],
    },
  },
  google: {
    url: '/v1beta/models/test-model:streamGenerateContent?alt=sse',
    headers: { 'x-goog-api-key': KEY },
    body: {
      generationConfig: { maxOutputTokens: 4096, thinkingConfig: { thinkingLevel: 'LOW' } },
      contents: [
        { role: 'user' },
        {
          parts: [
            { text: 'Asking ' },
            { text: 'now' },
            { thoughtSignature: 'sealed-thought' },
            { functionCall: { args: { message: '二' } } },
          ],
        },
        { parts: [{ functionResponse: { name: 'ask_b' } }, { functionResponse: { name: 'ask_b' } }] },
      ],
    },
  },
}

describe.each(VENDOR_NAMES)('%s', (provider) => {
  test('reasoning and parallel calls go back as they came, from a stream of single bytes', async () => {
    const answers = [ASK, { text: 'Fertig 🎉' }].map((answer) => ({ ...answer, byteByByte: true }))
    const desk = await openVendorDesk(provider, answers, { agents, model: { reasoning: 'low' } })
    expect((await desk.run()).text).toBe('Fertig 🎉')
    expect(desk.vendor.requests[1]).toMatchObject(SECOND_REQUEST[provider])
  })

  test('reasoning outlives a restart, but goes to no other model', async () => {
    const desk = await openVendorDesk(provider, [QUESTION, QUESTION, { text: 'Done' }], {
      agents: { a: { model: undefined } },
    })
    const use = (id) => desk.workbench.settings.set({ defaultModel: { ...desk.team.models.test, id } })
    use('first')
    const asked = await desk.run()
    await desk.restart()
    const again = await desk.answer(asked.waiting[0], 'Monday')
    use('second')
    expect((await desk.answer(again.waiting[0], 'Noon')).text).toBe('Done')
    expect(desk.vendor.requests.map(({ raw }) => raw.includes('sealed-thought'))).toEqual([false, true, false])
    expect(desk.vendor.requests[2].raw.includes('skip_thought_signature_validator')).toBe(provider === 'google')
  })

  test('each kind of token is counted once, at the catalogue price', async () => {
    const id = { openai: 'gpt-5.6-sol', anthropic: 'claude-sonnet-4-5', google: 'gemini-2.5-flash' }[provider]
    const written = provider === 'google' ? 0 : 300
    const writtenLong = provider === 'anthropic' ? 100 : 0
    const tokens = { input: 1000, cached: 600, written, writtenLong, output: 90, reasoning: 70 }
    const desk = await openVendorDesk(provider, [{ text: 'Hi', tokens }], { model: { id, price: undefined } })
    await desk.run()
    const usage = {
      inputTokens: 1000,
      cachedInputTokens: 600,
      cacheWriteTokens: written,
      outputTokens: 90,
      reasoningTokens: 70,
    }
    const oracle = {
      input_tokens: 1000,
      cache_read_tokens: 600,
      cache_write_tokens: written,
      cache_write_1h_tokens: writtenLong,
      output_tokens: 90,
    }
    const costNano = Math.round(calcPrice(oracle, id, { providerId: provider }).total_price * 1e9)
    expect(desk.receipts()).toMatchObject([{ usage, costNano, basis: 'reported' }])
  })

  test('a missing key is a wait, and the usual variable goes to no other address', async () => {
    const env = { OPENAI_API_KEY: 'usual', ANTHROPIC_API_KEY: 'usual', GOOGLE_API_KEY: 'usual' }
    const desk = await openVendorDesk(provider, [{ text: 'Hi' }], { env, model: { apiKeyEnv: undefined } })
    const { runId, waiting } = await desk.run()
    expect(waiting).toMatchObject([{ wait: { kind: 'credential', origin: keySlot(desk.vendor.url) } }])
    expect(desk.vendor.requests).toEqual([])
    expect(endpointOf({ provider, id: 'm' }, desk.workbench.secrets).key).toBe('usual')
    desk.workbench.secrets.set(keySlot(desk.vendor.url), KEY)
    expect((await desk.resume(runId)).text).toBe('Hi')
  })

  test('a key on trial is used for a list and a test, and is not kept', async () => {
    const { workbench, team, vendor } = await openVendorDesk(provider, [{ text: 'ready' }], { env: {} })
    const { models, runs, secrets } = workbench
    expect(await models.withKey(team.models.test, 'trial', (spec) => models.listModels(spec))).toEqual(['m'])
    expect((await models.withKey(team.models.test, 'trial', (spec) => runs.testModel(spec))).state).toBe('completed')
    expect(vendor.requests.map(({ headers }) => JSON.stringify(headers).includes('trial'))).toEqual([true, true])
    expect(secrets.get(keySlot(vendor.url))).toBeUndefined()
  })
})

test('only servers that answer are found, and they get no key', async () => {
  const { workbench, server } = await openDesk({ agents: { a: {} } })
  const { vendor } = await openVendorDesk('openai', [])
  workbench.secrets.set(keySlot(vendor.url), KEY)
  expect(await workbench.models.discover([`${server.url}/nothing`, vendor.url])).toEqual([
    { address: vendor.url, ids: ['m'] },
  ])
  expect(vendor.requests[0].headers.authorization).toBeUndefined()
})
