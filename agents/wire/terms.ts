import { createHash } from 'node:crypto'
import type { WireFilter, WireQuery } from '../domain/wire.ts'
import { spellingsOf } from './search.ts'

/** More trigrams of a long text cost time, and rule out hardly anything more. */
const MAX_TRIGRAMS = 48
const PRIVATE_USE = 0xe000

type Facet = Exclude<keyof WireFilter, 'text'> | 'runId' | 'teamId'

/** The indexed trigrams that begin with one or two letters, or undefined if those are too common to narrow a search. */
type Completer = (letters: string) => string[] | undefined

/**
 * Text as the index has it: whatever a search takes for the same letter is the same here. SQLite's own folding of
 * cases is not that of a regular expression.
 */
export const indexedText = (text: string) => text.toLowerCase().toUpperCase().replaceAll('\0', ' ')

/** A filter's value as one trigram, so that one table answers for text and filters. Two values may share a term. */
export function facetTerm(facet: Facet, value: unknown): string {
  const hash = createHash('sha256').update(`${facet} ${value}`).digest()
  return String.fromCharCode(...[0, 2, 4].map((at) => PRIVATE_USE + (hash.readUInt16BE(at) >> 4)))
}

export const edgeValue = (from: string, to: string) => `${from}>${to}`

/** An FTS5 query that every piece with a wanted envelope meets. */
export function matchOf(
  { scope, filter: { text, edge, ...others } = {} }: WireQuery,
  beginningWith: Completer,
): string {
  const facets = Object.entries({ ...scope, ...others, edge: edge && edgeValue(edge.from, edge.to) })
  const terms = facets.flatMap(([facet, value]) => (value ? `"${facetTerm(facet as Facet, value)}"` : []))
  const spellings = text ? spellingsOf(text).map((spelling) => textMatch(spelling, beginningWith)) : []
  if (text && spellings.every(Boolean)) terms.push(`(${spellings.join(' OR ')})`)
  return terms.join(' AND ')
}

const quoted = (trigram: string) => `"${trigram.replaceAll('"', '""')}"`

/** Empty where the index cannot help. */
function textMatch(text: string, beginningWith: Completer): string {
  // Half a surrogate pair does not reach SQLite as it is.
  if (!text.isWellFormed()) return ''
  const letters = [...indexedText(text)]
  if (letters.length < 3) {
    const trigrams = beginningWith(letters.join(''))
    // An OR needs at least one side.
    return trigrams ? [facetTerm('troubled', false), ...trigrams].map(quoted).join(' OR ') : ''
  }
  const all = new Set(letters.slice(2).map((_, at) => letters.slice(at, at + 3).join('')))
  const step = Math.ceil(all.size / MAX_TRIGRAMS)
  return [...all]
    .filter((_, at) => at % step === 0)
    .map(quoted)
    .join(' AND ')
}
