import { isJsonObject, type Json, type JsonObject } from '../domain/a2a.ts'
import { HIDDEN, isTelling, openEnd } from '../net/echo.ts'
import { objectIn } from './foreign-json.ts'
import type { Arrival } from './http.ts'

/** A stream that keeps looking like the start of a secret is not held up for ever. */
const MAX_HELD = 1000

/** Where one piece of an artifact's text is, in any dialect. */
type Piece = { holder: JsonObject; field: string }

/**
 * Hides a secret that is echoed across several chunks, before any of them is recorded. Only an event whose text ends
 * like the start of a secret waits, and only for the next.
 */
export async function* withoutSplitSecrets(
  arrivals: AsyncIterable<Arrival>,
  secrets: readonly string[],
): AsyncGenerator<Arrival> {
  const telling = [...new Set(secrets)].filter(isTelling)
  if (telling.length === 0) return yield* arrivals
  const held: Arrival[] = []
  let pieces: Piece[] = []
  try {
    for await (const arrival of arrivals) {
      held.push(arrival)
      pieces = pieces.concat(piecesIn(arrival.body, false))
      for (const secret of telling) hide(pieces, secret)
      const text = pieces.map(textAt).join('')
      if (goesOn(arrival) && held.length < MAX_HELD && telling.some((secret) => openEnd(text, secret) > 0)) continue
      pieces = []
      yield* held.splice(0)
    }
  } finally {
    // Even a stream that broke has told what was held, such as its task's id.
    yield* held.splice(0)
  }
}

const textAt = ({ holder, field }: Piece) => String(holder[field])

function goesOn({ streamed, body }: Arrival): boolean {
  const result = objectIn(objectIn(body).result ?? body)
  const { status, artifact } = objectIn(result.artifactUpdate ?? result.statusUpdate ?? result.task ?? result)
  const state = objectIn(status).state ?? status
  return streamed && (typeof state === 'string' ? /working/i.test(state) : artifact !== undefined)
}

function piecesIn(value: Json, inArtifact: boolean): Piece[] {
  if (Array.isArray(value)) return value.flatMap((item) => piecesIn(item, inArtifact))
  if (!isJsonObject(value)) return []
  return Object.entries(value).flatMap(([field, inner]) => {
    if (typeof inner === 'string') return inArtifact && /^(text|content)$/.test(field) ? { holder: value, field } : []
    return field === 'data' || field === 'metadata' ? [] : piecesIn(inner, inArtifact || /^artifacts?$/.test(field))
  })
}

/** The piece in which a secret starts gets the mark, and those that it runs into lose their share of it. */
function hide(pieces: Piece[], secret: string): void {
  const whole = pieces.map(textAt).join('')
  let next = whole.indexOf(secret)
  if (next < 0) return
  let [at, end] = [0, 0]
  for (const piece of pieces) {
    end += textAt(piece).length
    let kept = ''
    for (; next >= 0 && next < end; next = whole.indexOf(secret, at)) {
      kept += whole.slice(at, next) + HIDDEN
      at = next + secret.length
    }
    piece.holder[piece.field] = kept + whole.slice(at, end)
    at = Math.max(at, end)
  }
}
