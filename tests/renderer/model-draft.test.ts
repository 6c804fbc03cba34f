import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { draftOf, readDraft, withAddress } from '../../renderer/settings/model-draft.ts'

test('the free price of a local preset does not follow the address to another machine', () => {
  const local = draftOf(null)
  expect(withAddress(local, 'http://localhost:9000/v1').pricing).toBe('free')
  expect(withAddress(local, 'https://models.example/v1').pricing).toBe('catalogue')
  expect(withAddress({ ...local, priceChosen: true }, 'https://models.example/v1').pricing).toBe('free')
})

test('a pasted endpoint means its base address', () => {
  const { model } = readDraft({ ...draftOf(null), id: ' m ', baseUrl: ' https://models.example/v1/chat/completions ' })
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
