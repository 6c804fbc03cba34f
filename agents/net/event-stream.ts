import { setImmediate } from 'node:timers/promises'
import { createParser } from 'eventsource-parser'

/** After so much has been read without a break, others get a turn. */
const TURN_BYTES = 16_384

/**
 * The data of server-sent events, in the batches in which they arrive. `maxBytes` bounds all that comes between two
 * events, so one endless line and endless comments meet it alike.
 */
export async function* eventBatches(
  body: AsyncIterable<Buffer>,
  maxBytes: number,
  tooLarge: () => Error,
): AsyncGenerator<string[]> {
  const ready: string[] = []
  const parser = createParser({ onEvent: ({ data }) => data && ready.push(data) })
  const decoder = new TextDecoder()
  let sinceEvent = 0
  let sinceTurn = 0
  for await (const bytes of body) {
    parser.feed(decoder.decode(bytes, { stream: true }))
    sinceEvent = ready.length > 0 ? 0 : sinceEvent + bytes.length
    if (sinceEvent > maxBytes) throw tooLarge()
    if (ready.length > 0) yield ready.splice(0)
    sinceTurn += bytes.length
    if (sinceTurn < TURN_BYTES) continue
    sinceTurn = 0
    await setImmediate()
  }
}
