import { isJsonObject, type Json, type JsonObject } from '../domain/a2a.ts'

const HOLDS_VALUES = new Set(['const', 'default', 'enum', 'examples'])
const HOLDS_SCHEMAS_BY_NAME = new Set(['properties', 'patternProperties', '$defs', 'definitions'])

type Portable = JsonObject & { type: 'object' }

/** Every turn sends the same tools again. */
const made = new WeakMap<JsonObject, Portable>()

/**
 * A tool's schema in the form that every vendor takes: one plain object at the top, and `items` on each array. One
 * schema that a vendor dislikes fails the whole request. The result may allow more than the original, never less.
 */
export function portableSchema(schema: JsonObject): Portable {
  const portable = made.get(schema) ?? flatten(schema)
  made.set(schema, portable)
  return portable
}

function flatten(schema: JsonObject): Portable {
  const { $schema, $ref, anyOf, oneOf, allOf, not, enum: _, ...top } = schema
  const resolve = (node: Json | undefined) => {
    const { $ref: target, ...own } = objectOf(node)
    const path = typeof target === 'string' && target.startsWith('#/') ? target.split('/').slice(1) : undefined
    return { ...path?.reduce((within, name) => objectOf(within[name]), schema), ...own }
  }
  const always = [top, ...($ref ? [{ $ref }] : []), ...listOf(allOf)].map(resolve)
  const forms = new Map<string, Map<string, Json>>()
  for (const branch of [...always, ...[...listOf(anyOf), ...listOf(oneOf)].map(resolve)]) {
    for (const [name, form] of Object.entries(objectOf(branch.properties))) {
      forms.set(name, (forms.get(name) ?? new Map()).set(JSON.stringify(form), form))
    }
  }
  const properties = Object.fromEntries(
    [...forms].map(([name, seen]) => [
      name,
      seen.size === 1 ? ([...seen.values()][0] ?? {}) : { anyOf: [...seen.values()] },
    ]),
  )
  const required = [...new Set(always.flatMap((branch) => listOf(branch.required)))]
  return { ...objectOf(withItems({ ...top, properties, ...(required.length > 0 && { required }) })), type: 'object' }
}

function withItems(node: Json): Json {
  if (Array.isArray(node)) return node.map(withItems)
  if (typeof node !== 'object' || node === null) return node
  const schema = mapValues(node, (value, keyword) => {
    if (HOLDS_VALUES.has(keyword)) return value
    return HOLDS_SCHEMAS_BY_NAME.has(keyword) ? mapValues(objectOf(value), withItems) : withItems(value)
  })
  // Draft 7 writes a tuple as a list under `items`, which later drafts forbid.
  if (Array.isArray(schema.items)) return { ...schema, prefixItems: schema.items, items: {} }
  return [schema.type].flat().includes('array') ? { ...schema, items: schema.items ?? {} } : schema
}

function mapValues(object: JsonObject, change: (value: Json, name: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value ?? null, name)]))
}

function objectOf(node: Json | undefined): JsonObject {
  return isJsonObject(node) ? node : {}
}

function listOf(node: Json | undefined): Json[] {
  return Array.isArray(node) ? node : []
}
