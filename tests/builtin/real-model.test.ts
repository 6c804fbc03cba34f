import { expect, test } from 'vitest'
import { fileSpec } from '../../agents/domain/builtin.ts'
import { MODEL_PROCESS } from '../../main/paths.ts'
import { ask, openBuiltin } from './scratch.ts'

const GGUF = process.env.SWITCHBOARD_TEST_GGUF

test.runIf(GGUF)(
  'a real model calls in the grammar, reuses its cache, counts tokens and stops',
  async () => {
    const { builtin } = await openBuiltin(MODEL_PROCESS)
    const say = (text, more) => ask(builtin, { ...fileSpec(GGUF), contextTokens: 2048 }, text, more).done
    const properties = { seats: { anyOf: [{ type: 'integer' }] }, room: { $ref: '#/$defs/room' } }
    const parameters = { $defs: { room: { enum: ['red', 'blue'] } }, properties, required: ['seats', 'room'] }
    const booking = { tools: [{ name: 'book', description: 'Books seats', parameters }], mustCall: true }

    const first = await say('Book 2 seats in the red room', booking)
    expect(JSON.parse(first.calls[0].args)).toEqual({
      seats: expect.any(Number),
      room: expect.stringMatching(/red|blue/),
    })
    expect(first.usage.cachedInputTokens).toBe(0)
    const { usage } = await say('Book 3 seats in the blue room', booking)
    expect(usage.cachedInputTokens).toBeGreaterThan(usage.inputTokens / 2)

    const stop = new AbortController()
    const story = say('Write a long story.', { signal: stop.signal, onPause: () => stop.abort() })
    await expect(story).rejects.toThrow('aborted')
    const cut = await say('Write a long story.', { maxOutputTokens: 5 })
    expect(cut).toMatchObject({ finish: 'length', usage: { outputTokens: 5 } })
    await expect(say('word '.repeat(3000))).rejects.toThrow('too long for the built-in model')
  },
  300_000,
)
