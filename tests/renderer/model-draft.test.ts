import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { draftOf, presetDraft, readDraft, withAddress } from '../../renderer/settings/model-draft.ts'
import { OLLAMA } from '../../renderer/settings/presets.ts'

test('the free price of a local preset does not follow the address to another machine', () => {
  const local = presetDraft(OLLAMA)
  expect(withAddress(local, 'http://localhost:9000/v1').pricing).toBe('free')
  expect(withAddress(local, 'https://models.example/v1').pricing).toBe('catalogue')
  expect(withAddress({ ...local, priceChosen: true }, 'https://models.example/v1').pricing).toBe('free')
})

test('a pasted endpoint means its base address', () => {
  const { model } = readDraft({
    ...presetDraft(OLLAMA),
    id: ' m ',
    baseUrl: ' https://models.example/v1/chat/completions ',
  })
  expect(model).toMatchObject({ id: 'm', baseUrl: 'https://models.example/v1' })
})

test('opening a model and saving it changes none of its rates', async () => {
  const rate = fc.integer({ min: 0, max: 1e12 }).map((nano) => nano / 1e9)
  const price = fc.record({ input: rate, cachedInput: rate, output: rate }, { requiredKeys: ['input', 'output'] })
  await fc.assert(
    fc.property(price, (price) => {
      const model = { provider: 'openai-compatible' as const, id: 'm', baseUrl: 'https://models.example/v1', price }
      expect(readDraft(draftOf(model)).model).toEqual(model)
    }),
    { seed: 1 },
  )
})

test.each([
  { provider: 'anthropic', id: 'claude', reasoning: 'high', contextTokens: 200_000 },
  { provider: 'google', id: 'gemini', baseUrl: 'https://gateway.example/v1beta' },
  { provider: 'builtin', id: 'mine', file: 'mine.gguf' },
])('%j opens on its own preset, and is saved unchanged', (model) => {
  expect(draftOf(model).preset.provider).toBe(model.provider)
  expect(readDraft(draftOf(model)).model).toEqual(model)
})

test('a context size is read as people write it, and anything else is marked', () => {
  const read = (contextTokens) => readDraft({ ...presetDraft(OLLAMA), id: 'm', contextTokens })
  for (const text of ['32000', '32,000', ' 32K']) expect(read(text).model.contextTokens).toBe(32_000)
  for (const text of ['1.5k', '0', 'large']) expect(read(text).errors.contextTokens).toContain('number of tokens')
})
