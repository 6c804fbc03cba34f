import { expect, test } from 'vitest'
import { ModelFault } from '../../agents/models/model-fault.ts'
import { replies } from '../support/desk.ts'
import { openVendorDesk } from './vendor-server.ts'
import { VENDOR_NAMES } from './vendor-streams.ts'

const refusal = (status, error) => ({ refuse: { status, body: { error } } })
const retryInfo = (retryDelay) => ({ message: 'You exceeded your current quota', details: [{}, { retryDelay }] })
const STREAM_ERRORS = {
  openai: {
    type: 'response.failed',
    response: { error: { code: 'rate_limit_exceeded', message: 'Please try again in 5ms.' } },
  },
  anthropic: { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } },
  google: { error: { code: 429, ...retryInfo('0s') } },
}

test.each([
  ['openai', 401, { code: 'invalid_api_key', message: 'Incorrect API key provided' }, 'did not accept the key'],
  [
    'openai',
    400,
    { code: 'model_not_found', message: 'The requested model does not exist.' },
    'does not know the model',
  ],
  [
    'openai',
    400,
    { code: 'context_length_exceeded', message: 'Your input exceeds the context window' },
    'too long for',
  ],
  ['openai', 429, { code: 'insufficient_quota', message: 'You exceeded your current quota' }, 'out of credit'],
  ['anthropic', 401, { type: 'authentication_error', message: 'invalid x-api-key' }, 'did not accept the key'],
  ['anthropic', 404, { type: 'not_found_error', message: 'model: test-model' }, 'does not know the model'],
  ['anthropic', 400, { message: 'prompt is too long: 200251 tokens > 200000 maximum' }, 'too long for'],
  ['anthropic', 400, { message: 'Your credit balance is too low' }, 'out of credit'],
  ['google', 400, { code: 400, message: 'API key not valid. Please pass a valid API key.' }, 'did not accept the key'],
  ['google', 404, { code: 404, message: 'models/test-model is not found' }, 'does not know the model'],
  ['google', 400, { code: 400, message: 'The input token count (1200000) exceeds the maximum' }, 'too long for'],
])('%s refusing with %i %j gives a plain message at once, and no bill', async (provider, status, error, message) => {
  const desk = await openVendorDesk(provider, () => refusal(status, error))
  expect((await desk.run()).root.statusText).toContain(message)
  expect([desk.vendor.requests.length, desk.receipts()]).toEqual([1, []])
})

test.each([
  [{ 'retry-after': '7' }, {}, 7000],
  [{ 'retry-after': '1', 'retry-after-ms': '250' }, {}, 250],
  [{ 'retry-after': 'Mon, 01 Jan 2001 00:00:00 GMT' }, {}, 0],
  [{}, retryInfo('12.5s'), 12_500],
  [{}, retryInfo('3600s'), undefined],
  [{}, { message: 'Please try again in 1.5s.' }, 1500],
])('the wait asked for by %j %j is %s ms', (headers, error, waitMs) => {
  expect(new ModelFault(429, JSON.stringify({ error }), headers).retryDelayMs(1)).toBe(waitMs)
})

test.each(VENDOR_NAMES)('%s: an error in a stream is tried again only if the model had not begun', async (provider) => {
  const error = STREAM_ERRORS[provider]
  const tokens = { input: 77, output: 5 }
  const desk = await openVendorDesk(provider, [
    { edit: () => [error] },
    { text: 'Half an answer', tokens, edit: (events) => [...events.slice(0, -2), error] },
    { text: 'Half an', cutOff: true },
  ])
  const run = await desk.run()
  expect(run.root.statusText).toContain('broke off')
  expect(run.notes).toMatchObject([{ text: expect.stringContaining('Trying again') }])
  // OpenAI gives no counts before the end.
  expect(desk.receipts()).toMatchObject([
    { basis: 'estimated', usage: provider === 'openai' ? {} : { inputTokens: 77 } },
  ])
  expect((await desk.run()).root.statusText).toContain('cut off')
  desk.expectBooksClosed()
})

test.each(VENDOR_NAMES)('%s: an answer that ends without its counts is billed as an estimate', async (provider) => {
  const strip = (name, value) => (value?.output_tokens === 5 || name === 'candidatesTokenCount' ? undefined : value)
  const desk = await openVendorDesk(provider, [
    { text: 'Hi', edit: (events) => JSON.parse(JSON.stringify(events, strip)) },
  ])
  expect(await desk.run()).toMatchObject({ text: 'Hi', spend: { basis: 'estimated' } })
})

test('reasoning that the provider no longer accepts is left out', async () => {
  const desk = await openVendorDesk(
    'anthropic',
    [
      { thought: 'sealed-thought', calls: [['ask_b', { message: 'Hi' }]] },
      refusal(400, { message: 'messages.1.content.0: Invalid `signature` in `thinking` block.' }),
      { text: 'Done' },
    ],
    { agents: { a: { connections: ['b'] }, b: replies('Hello') } },
  )
  expect((await desk.run()).text).toBe('Done')
  expect(desk.vendor.requests.map(({ raw }) => raw.includes('sealed-thought'))).toEqual([false, true, false])
})
