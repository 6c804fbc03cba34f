import * as fc from 'fast-check'
import { vi } from 'vitest'

/** SWITCHBOARD_TEST_FUZZ=100 makes a hundred times the runs. Each scale has a seed of its own. */
const SCALE = Number(process.env.SWITCHBOARD_TEST_FUZZ ?? 1)

export const runs = (numRuns: number) => ({ seed: SCALE, numRuns: numRuns * SCALE })
export const allowTime = () => vi.setConfig({ testTimeout: 30_000 * SCALE })

const WORDS = ['', 'constructor', '__proto__', 'toString', '\ud800', '\0', '//x', 'x:1', 'http://[', '-1', '{{', '%']
const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom<unknown>(...WORDS, { toString: 1 }, [[]], [null], 1e308, -1, 2 ** 53, null, undefined),
)

const placesIn = (value) =>
  Object(value) === value ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]) : []

/** Any JSON, or more often a good sample with a few values replaced, removed, renamed or copied from elsewhere in it. */
export function damagedJson(...samples) {
  const change = fc.tuple(fc.nat(), fc.constantFrom('replace', 'replace', 'copy', 'rename'), junk, fc.nat())
  const mutated = fc.tuple(fc.constantFrom(...samples), fc.array(change, { maxLength: 3 })).map(([good, changes]) => {
    const copy = JSON.parse(JSON.stringify(good))
    const places = placesIn(copy)
    for (const [index, how, value, other] of places.length > 0 ? changes : []) {
      const [holder, key] = places[index % places.length]
      const [source, sourceKey] = places[other % places.length]
      if (how === 'rename') {
        Object.defineProperty(holder, WORDS[other % WORDS.length], {
          value: holder[key],
          enumerable: true,
          configurable: true,
        })
        delete holder[key]
      } else holder[key] = structuredClone(how === 'copy' ? source[sourceKey] : value)
    }
    return copy
  })
  return fc
    .oneof({ arbitrary: mutated, weight: 9 }, { arbitrary: fc.jsonValue(), weight: 1 })
    .map((value) => JSON.parse(JSON.stringify(value)))
}

const SIGNS = [
  ...'"\'{}[]:,;|&*!#-.\\$%()\n\r\t ',
  '\ufeff',
  '\u00a0',
  '<<: ',
  '&a ',
  '*a',
  '!!set ',
  '!!binary ',
  '? ',
]

/** Any text, or more often a good sample with a few stretches cut, doubled or overwritten. */
export function damagedText(...samples: string[]) {
  const insert = fc.oneof(
    fc.constantFrom(...SIGNS, ...WORDS),
    fc.string({ unit: 'binary', maxLength: 3 }),
    fc.constant(null),
  )
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(12), insert), { maxLength: 4 })
  const mutated = fc.tuple(fc.constantFrom(...samples), edits).map(([good, changes]) =>
    changes.reduce((text, [place, length, put]) => {
      const at = place % (text.length + 1)
      return text.slice(0, at) + (put ?? text.slice(at, at + length).repeat(2)) + text.slice(at + length)
    }, good),
  )
  return fc.oneof({ arbitrary: mutated, weight: 9 }, { arbitrary: fc.string({ unit: 'binary' }), weight: 1 })
}

/** The result, or undefined for a refusal of this type. Anything else that is thrown fails the property. */
export function unlessRefused<Result>(type, read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (!(error instanceof type)) throw error
  }
}
