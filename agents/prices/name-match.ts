import type { MatchLogic } from '@pydantic/genai-prices'
import type { Listing } from './catalogue-schema.ts'

/** A namespace, or the region and maker in front of a name at Bedrock. */
const PREFIX = /^(.*\/)?([a-z-]+\.(?=[a-z]))*/
/** What names a release of a model, and not another model. */
const RELEASE = /[-@](\d{8}|\d{4}-\d\d-\d\d|[01]\d-(\d\d|\d{4})|\d{4}|0\d\d|latest|preview|v\d+:\d+)(?=$|[-@:])/g

export function obeys(rule: MatchLogic, id: string): boolean {
  if ('or' in rule) return rule.or.some((part) => obeys(part, id))
  if ('and' in rule) return rule.and.every((part) => obeys(part, id))
  if ('equals' in rule) return id === rule.equals.toLowerCase()
  if ('starts_with' in rule) return id.startsWith(rule.starts_with.toLowerCase())
  if ('ends_with' in rule) return id.endsWith(rule.ends_with.toLowerCase())
  if ('contains' in rule) return id.includes(rule.contains.toLowerCase())
  return new RegExp(rule.regex).test(id)
}

/**
 * The catalogue's rules are loose: all that starts with `claude-opus-4-1` is that model, `claude-opus-4-1-fast` and
 * `claude-opus-4-10` too. So an id, in lower case, must also have no word that the listing does not explain.
 */
export function isSurely(listing: Listing, id: string): boolean {
  if (!obeys(listing.match, id)) return false
  if (spellsOut(listing.match, id)) return true
  return [listing.id, ...namesIn(listing.match)].some((name) => {
    const known = wordsOf(name)
    return wordsOf(id).every((word) => known.includes(word) && known.splice(known.indexOf(word), 1))
  })
}

function spellsOut(rule: MatchLogic, id: string): boolean {
  if ('or' in rule) return rule.or.some((part) => spellsOut(part, id))
  return ('equals' in rule || ('regex' in rule && /^\^[^*]*\$$/.test(rule.regex))) && obeys(rule, id)
}

function namesIn(rule: MatchLogic): string[] {
  if ('or' in rule) return rule.or.flatMap(namesIn)
  if ('and' in rule) return rule.and.flatMap(namesIn)
  return 'regex' in rule ? [] : Object.values(rule)
}

function wordsOf(name: string): string[] {
  const bare = name.toLowerCase().replace(PREFIX, '').replace(RELEASE, '')
  return bare.match(/[a-z\d]+/g) ?? []
}
