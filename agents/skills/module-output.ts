import { isJsonObject, type Json, type Part } from '../domain/a2a.ts'
import { excessIn } from '../net/json-bounds.ts'
import type { SkillArtifact } from './skill-protocol.ts'

/** Checks on what a user's module hands over. They throw into the module, where the mistake is. */

const CONTENTS = ['text', 'data', 'raw', 'url'] as const

export function textFrom(value: unknown, where: string): string {
  if (typeof value !== 'string') throw new TypeError(`${where} takes a string, not ${kindOf(value)}.`)
  return value
}

/** Text, `{ text, data }`, any other JSON as a data part, or nothing. */
export function partsFrom(value: unknown): Part[] {
  if (value === undefined || value === null) return []
  if (typeof value === 'string') return value ? [{ text: value }] : []
  const json = jsonFrom(value)
  if (!isJsonObject(json)) return [{ data: json }]
  const keys = Object.keys(value)
  const { text = '', data } = json
  if (typeof text !== 'string' || !keys.length || keys.some((key) => key !== 'text' && key !== 'data')) {
    return [{ data: json }]
  }
  return [...partsFrom(text), ...(data === undefined || data === null ? [] : [{ data }])]
}

/** `{ name, artifactId }` with either `parts`, or `text` and `data`. */
export function artifactFrom(value: unknown): SkillArtifact {
  const json = jsonFrom(value)
  if (!isJsonObject(json)) throw new TypeError(`task.artifact takes { name, text, data }, not ${kindOf(value)}.`)
  const { artifactId, name, text, data, parts } = json
  if (parts === undefined ? text === undefined && data === undefined : !Array.isArray(parts) || parts.length === 0) {
    throw new TypeError('task.artifact needs text, data or a list of parts.')
  }
  const given: Json[] = Array.isArray(parts)
    ? parts
    : [...(text === undefined ? [] : [{ text }]), ...(data === undefined ? [] : [{ data }])]
  return {
    artifactId: artifactId === undefined ? undefined : textFrom(artifactId, 'artifactId'),
    name: name === undefined ? undefined : textFrom(name, "An artifact's name"),
    parts: given.map(partFrom),
  }
}

function partFrom(value: Json): Part {
  if (!isJsonObject(value) || CONTENTS.filter((key) => key in value).length !== 1) {
    throw new TypeError(`A part has exactly one of: ${CONTENTS.join(', ')}.`)
  }
  const part: Part = 'data' in value ? { data: value.data } : {}
  for (const key of ['text', 'raw', 'url', 'filename', 'mediaType'] as const) {
    if (key in value) part[key] = textFrom(value[key], `A part's ${key}`)
  }
  return isJsonObject(value.metadata) ? { ...part, metadata: value.metadata } : part
}

/** Refuses what JSON would silently turn into null or {}. */
function jsonFrom(value: unknown): Json {
  const text = JSON.stringify(value ?? null, (key, item: unknown) => {
    const isPlain = typeof item === 'number' ? Number.isFinite(item) : PLAIN.test(Object.prototype.toString.call(item))
    if (isPlain) return item
    throw new TypeError(`${key ? `"${key}"` : 'the value'} is ${kindOf(item)}, which JSON cannot hold.`)
  })
  const excess = excessIn(text)
  if (excess) throw new RangeError(`its output ${excess}, the limit.`)
  return JSON.parse(text)
}

const PLAIN = / (Object|Array|String|Boolean|Null|Undefined)\]$/

function kindOf(value: unknown): string {
  if (value === undefined || value === null || typeof value === 'number') return String(value)
  return `of type ${Object.prototype.toString.call(value).slice(8, -1)}`
}
