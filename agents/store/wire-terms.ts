import { createHash } from 'node:crypto'
import type { WireFilter, WireQuery } from '../domain/wire.ts'
import { spellingsOf } from './wire-search.ts'

/** More trigrams of a long text cost time, and rule out hardly anything more. */
const MAX_TRIGRAMS = 48
const PRIVATE_USE = 0xe000

type Facet = Exclude<keyof WireFilter, 'text'> | 'runId' | 'teamId'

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
export function matchOf({ scope, filter: { text, edge, ...others } = {} }: WireQuery): string {
  const facets = Object.entries({ ...scope, ...others, edge: edge && edgeValue(edge.from, edge.to) })
  const terms = facets.flatMap(([facet, value]) => (value ? `"${facetTerm(facet as Facet, value)}"` : []))
  const spellings = text ? spellingsOf(text).map(trigramsOf) : []
  if (text && spellings.every((trigrams) => trigrams.length > 0))
    terms.push(`(${spellings.map((trigrams) => trigrams.join(' AND ')).join(' OR ')})`)
  return terms.join(' AND ')
}

function trigramsOf(text: string): string[] {
  const letters = [...indexedText(text)]
  const all = new Set(letters.slice(2).map((_, at) => letters.slice(at, at + 3).join('')))
  // Half a surrogate pair does not reach SQLite as it is.
  const usable = [...all].filter((trigram) => trigram.isWellFormed())
  const step = Math.ceil(usable.length / MAX_TRIGRAMS)
  return usable.filter((_, at) => at % step === 0).map((trigram) => `"${trigram.replaceAll('"', '""')}"`)
}
