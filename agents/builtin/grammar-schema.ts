import type { GbnfJsonSchema } from 'node-llama-cpp'
import { isJsonObject, type Json, type JsonObject } from '../domain/a2a.ts'
import { listIn, objectIn } from '../remote/foreign-json.ts'

const MAX_DEPTH = 12
const MAX_NODES = 2000
/** llama.cpp writes a repetition out in full, and refuses long ones. */
const MAX_REPEATS = 100
const SCALARS = ['string', 'number', 'boolean', 'null'] as const

/** A tool's JSON Schema in the part of it that node-llama-cpp's grammar knows. */
export interface Shape {
  schema: GbnfJsonSchema
  /** Takes out the nulls that stand for properties left out. */
  tidy(value: Json): Json
}

const isScalar = (value: Json) => typeof value !== 'object' || value === null
const plain = (schema: GbnfJsonSchema): Shape => ({ schema, tidy: (value) => value })
const repeats = (value: Json | undefined) => (typeof value === 'number' && value <= MAX_REPEATS ? value : undefined)

const ANYTHING = plain({
  oneOf: [{ type: SCALARS }, { type: 'array' }, { type: 'object', additionalProperties: true }],
})

/**
 * That grammar demands every property, and reads whatever it does not know as `null`. So optional properties may be
 * null here, references are written out, and what cannot be said is widened; the tool still checks its own input.
 * `shown` describes the tool to the model. `schema` also lets it stop after the required properties.
 */
export function shapeOfArguments(root: JsonObject): Shape & { shown: GbnfJsonSchema } {
  const walk = { root, nodesLeft: MAX_NODES }
  const node = { type: 'object', ...flatten(root, walk, 0) }
  const whole = shapeOf(node, walk, 0)
  const { schema } = whole
  if (!('properties' in schema) || !schema.properties) return { ...whole, shown: schema }
  const required = listIn(objectIn(node).required)
  const properties = Object.fromEntries(Object.entries(schema.properties).filter(([key]) => required.includes(key)))
  const hasOptions = Object.keys(properties).length < Object.keys(schema.properties).length
  return { ...whole, shown: schema, schema: hasOptions ? { oneOf: [{ type: 'object', properties }, schema] } : schema }
}

interface Walk {
  root: JsonObject
  nodesLeft: number
}

/** Merges `$ref` and `allOf` into the node itself. */
function flatten(given: Json | undefined, walk: Walk, depth: number): JsonObject {
  if (depth > MAX_DEPTH || walk.nodesLeft-- <= 0) return {}
  const { $ref, allOf, ...own } = objectIn(given)
  const parts = [...(typeof $ref === 'string' ? [pointedAt($ref, walk.root)] : []), ...listIn(allOf)]
  return parts.reduce<JsonObject>((merged, part) => merge(flatten(part, walk, depth + 1), merged), own)
}

function merge(a: JsonObject, b: JsonObject): JsonObject {
  if (!a.properties && !b.properties) return { ...a, ...b }
  const properties = { ...objectIn(a.properties), ...objectIn(b.properties) }
  return { ...a, ...b, properties, required: [...listIn(a.required), ...listIn(b.required)] }
}

function pointedAt(ref: string, root: JsonObject): Json {
  if (!ref.startsWith('#')) return {}
  const keys = ref.split('/').map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
  return keys.slice(1).reduce<Json>((node, key) => (node as JsonObject | null)?.[key] ?? {}, root)
}

function shapeOf(given: Json | undefined, walk: Walk, depth: number): Shape {
  const node = flatten(given, walk, depth)
  const { schema, tidy } = bareShapeOf(node, walk, depth + 1)
  return { schema: typeof node.description === 'string' ? { ...schema, description: node.description } : schema, tidy }
}

function bareShapeOf(node: JsonObject, walk: Walk, depth: number): Shape {
  const { anyOf, oneOf, description: _, ...rest } = node
  const values = node.const === undefined ? listIn(node.enum) : [node.const]
  if (values.length > 0 && values.every(isScalar)) return plain({ enum: values })
  const choices = listIn(anyOf ?? oneOf).map((choice) => merge(rest, flatten(choice, walk, depth)))
  if (choices.length === 0) choices.push(...listIn(node.type).map((type) => ({ ...rest, type })))
  if (choices.length > 0) return either(choices.map((choice) => shapeOf(choice, walk, depth)))
  const type = node.type ?? (node.properties ? 'object' : node.items ? 'array' : undefined)
  if (type === 'object') return objectShape(node, walk, depth)
  if (type === 'array') return arrayShape(node, walk, depth)
  if (type === 'string') {
    const { format } = node
    return plain(format === 'date' || format === 'time' || format === 'date-time' ? { type, format } : { type })
  }
  return type === 'number' || type === 'integer' || type === 'boolean' || type === 'null' ? plain({ type }) : ANYTHING
}

function either(shapes: Shape[]): Shape {
  return {
    schema: { oneOf: shapes.map(({ schema }) => schema) },
    tidy: (value) => shapes.reduce((tidied, { tidy }) => tidy(tidied), value),
  }
}

function arrayShape(node: JsonObject, walk: Walk, depth: number): Shape {
  const item = shapeOf(node.prefixItems ? {} : node.items, walk, depth)
  return {
    schema: { type: 'array', items: item.schema, minItems: repeats(node.minItems), maxItems: repeats(node.maxItems) },
    tidy: (value) => (Array.isArray(value) ? value.map(item.tidy) : value),
  }
}

function objectShape(node: JsonObject, walk: Walk, depth: number): Shape {
  const required = listIn(node.required)
  const isOptional = (key: string) => !required.includes(key)
  const given = Object.entries(objectIn(node.properties))
  for (const key of required) if (!given.some(([name]) => name === key)) given.push([String(key), {}])
  const fields = new Map(
    given
      .toSorted(([a], [b]) => Number(isOptional(a)) - Number(isOptional(b)))
      .map(([key, field]) => [key, shapeOf(field, walk, depth)]),
  )
  const more = node.additionalProperties ?? !node.properties
  const other = isJsonObject(more) && Object.keys(more).length > 0 ? shapeOf(more, walk, depth) : undefined
  const orNull = ({ description, ...schema }: GbnfJsonSchema): GbnfJsonSchema => ({
    oneOf: [schema, { type: 'null' }],
    description: [description, 'Optional: null leaves it out.'].filter(Boolean).join(' '),
  })
  const properties = [...fields].map(([key, { schema }]) => [key, isOptional(key) ? orNull(schema) : schema])
  return {
    schema: {
      type: 'object',
      properties: Object.fromEntries(properties),
      additionalProperties: other?.schema ?? (more !== false && fields.size === 0),
    },
    tidy(value) {
      if (!isJsonObject(value)) return value
      const kept = Object.entries(value).filter(([key, each]) => !(each === null && fields.has(key) && isOptional(key)))
      return Object.fromEntries(kept.map(([key, each]) => [key, (fields.get(key) ?? other ?? ANYTHING).tidy(each)]))
    },
  }
}
