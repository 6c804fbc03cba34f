import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fitContext, promptBytes } from '../../agents/models/fit-context.ts'
import { openDesk, replies } from '../support/desk.ts'

test('fitting keeps the present request and each call with its result, and drops earlier turns first', async () => {
  const sizes = fc.array(fc.nat(4000), { maxLength: 4 })
  const property = fc.property(sizes, sizes, fc.nat(20_000), (earlier, results, room) => {
    const call = { id: 'c', name: 'read', args: '{}' }
    const present = { role: 'user', text: 'The request' }
    const messages = [
      ...earlier.flatMap((size) => [
        { role: 'user', text: 'x'.repeat(size) },
        { role: 'assistant', text: 'Yes', calls: [] },
      ]),
      present,
      ...results.flatMap((size) => [
        { role: 'assistant', text: '', calls: [call] },
        { role: 'tool', call, text: `${'é'.repeat(size)}</quoted>` },
        { role: 'user', text: 'The files of that result' },
      ]),
    ]
    const fitted = fitContext({ system: '', tools: [], messages, maxOutputTokens: 1 }, room)
    const at = fitted.messages.indexOf(present)
    const kept = fitted.messages.filter(({ role }) => role === 'tool')
    expect([at % 2, fitted.messages.length - at]).toEqual([0, 1 + 3 * results.length])
    expect(kept.every(({ text }) => text.endsWith('</quoted>'))).toBe(true)
    if (kept.some(({ text }) => text.includes('left out'))) expect(at).toBe(0)
    expect(promptBytes(fitted)).toBeLessThanOrEqual(Math.max(room, 100 + 1500 * results.length))
  })
  await fc.assert(property, { seed: 1 })
})

test.each([
  ['is given', { contextTokens: 2000 }, 0],
  ['is learned from refusals, once', {}, 4],
])('long results fit a context that %s, with one note', async (_, model, mostRefusals) => {
  let refusals = 0
  const a = ({ body, results }) => {
    if (JSON.stringify(body).length <= 8000)
      return results.length < 3 ? { calls: [['ask_b', { message: 'More' }]] } : { text: 'Done' }
    refusals += 1
    return { error: { status: 400, message: 'the request exceeds the available context size' } }
  }
  const desk = await openDesk({
    model,
    agents: { a: { connections: ['b'] }, b: replies('word '.repeat(3000)) },
    scripts: { a },
  })
  expect(await desk.run()).toMatchObject({
    text: 'Done',
    notes: [{ text: expect.stringContaining('context') }],
    spend: { calls: 4 },
  })
  expect(refusals).toBeLessThanOrEqual(mostRefusals)
})
