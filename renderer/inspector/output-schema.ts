import * as z from 'zod'
import { isJsonObject, type Json, type JsonObject } from '../../agents/domain/a2a.ts'
import { messageOf } from '../../agents/domain/refusal.ts'
import type { AgentDoc } from '../../agents/domain/team.ts'
import { isSameValue, unlessEmpty, withFields } from '../team/fields.ts'

export const FIELD_TYPES = {
  text: { label: 'Text', schema: { type: 'string' } },
  number: { label: 'Number', schema: { type: 'number' } },
  integer: { label: 'Whole number', schema: { type: 'integer' } },
  boolean: { label: 'Yes or no', schema: { type: 'boolean' } },
  choice: { label: 'One of', schema: { type: 'string' } },
  texts: { label: 'List of text', schema: { type: 'array', items: { type: 'string' } } },
  numbers: { label: 'List of numbers', schema: { type: 'array', items: { type: 'number' } } },
} satisfies Record<string, { label: string; schema: JsonObject }>

export interface OutputField {
  name: string
  type: keyof typeof FIELD_TYPES
  description: string
  /** For a choice, with commas between them. */
  choices: string
  required: boolean
}

/** A place in an output's data that an edge can name. `values` are all that it can hold, where they are few. */
export interface DataField {
  path: string
  isList: boolean
  values?: (string | number | boolean | null)[]
}

export const FIELD_TYPE_NAMES = Object.keys(FIELD_TYPES) as OutputField['type'][]
export const NEW_FIELD: OutputField = { name: '', type: 'text', description: '', choices: '', required: true }

const choicesOf = (text: string) => [...new Set(text.split(',').flatMap((choice) => choice.trim() || []))]
const propertiesOf = ({ properties }: JsonObject) => Object.entries(isJsonObject(properties) ? properties : {})

function propertyOf({ type, description, choices }: OutputField): JsonObject {
  return {
    ...structuredClone(FIELD_TYPES[type].schema),
    ...(type === 'choice' && { enum: choicesOf(choices) }),
    ...(description.trim() && { description }),
  }
}

/** `base` is the schema that the fields came from. What it says beside them stays. */
export function schemaOf(fields: OutputField[], base: JsonObject = {}): JsonObject {
  return withFields(base, {
    type: 'object',
    properties: Object.fromEntries(fields.map((field) => [field.name.trim(), propertyOf(field)])),
    required: unlessEmpty(fields.flatMap(({ name, required }) => (required ? name.trim() : []))),
  })
}

/** Undefined where simple fields could not say all that the schema says of its properties. */
export function fieldsOf(schema: JsonObject): OutputField[] | undefined {
  const required = Array.isArray(schema.required) ? schema.required : []
  const fields: OutputField[] = []
  for (const [name, property] of propertiesOf(schema)) {
    if (!isJsonObject(property)) return undefined
    const description = typeof property.description === 'string' ? property.description : ''
    const choices = Array.isArray(property.enum) ? property.enum.join(', ') : ''
    const field = FIELD_TYPE_NAMES.map((type) => ({
      name,
      type,
      description,
      choices,
      required: required.includes(name),
    })).find((candidate) => isSameValue(propertyOf(candidate), property))
    if (!field) return undefined
    fields.push(field)
  }
  return required.every((name) => fields.some((field) => field.name === name)) ? fields : undefined
}

export function fieldFault(field: OutputField, all: OutputField[]): { name?: string; choices?: string } | undefined {
  const name = field.name.trim()
  if (!name) return { name: 'Give it a name.' }
  if (name.includes('.')) return { name: 'Leave out the dot.' }
  if (name in Object.prototype) return { name: 'This name is reserved.' }
  if (all.find((other) => other.name.trim() === name) !== field) return { name: 'This name is taken.' }
  if (field.type === 'choice' && choicesOf(field.choices).length === 0) return { choices: 'Give the choices.' }
  return undefined
}

const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null']

function shapeFaultOf(schema: Json, at: string): string | undefined {
  if (typeof schema === 'boolean') return undefined
  const place = at ? `“${at}”` : 'The schema'
  if (!isJsonObject(schema)) return `${place} must be a schema, such as { "type": "string" }.`
  const { type = [], properties = {}, required = [], enum: choices = [null], items = true } = schema
  const unknown = [type].flat().find((name) => !TYPES.includes(String(name)))
  if (unknown !== undefined) return `${place} has the type ${JSON.stringify(unknown)}. Use one of: ${TYPES.join(', ')}.`
  if (!isJsonObject(properties)) return `${place} needs "properties" to be an object.`
  if (!Array.isArray(choices) || choices.length === 0) return `${place} needs "enum" to be a list of values.`
  if (!Array.isArray(required)) return `${place} needs "required" to be a list of names.`
  const missing = required.find((name) => 'properties' in schema && !Object.hasOwn(properties, String(name)))
  if (missing !== undefined) return `${place} requires ${JSON.stringify(missing)}, which is not among its properties.`
  for (const [name, property] of Object.entries(properties)) {
    const fault = shapeFaultOf(property, at ? `${at}.${name}` : name)
    if (fault) return fault
  }
  return shapeFaultOf(items, `${at}[]`)
}

export function readSchema(text: string): { schema: JsonObject } | { fault: string } {
  try {
    const schema = z.json().parse(JSON.parse(text))
    if (!isJsonObject(schema) || schema.type !== 'object')
      return { fault: 'Start with "type": "object", and put the fields under "properties".' }
    const fault = shapeFaultOf(schema, '')
    return fault ? { fault } : { schema }
  } catch (error) {
    return { fault: `This is not JSON. ${messageOf(error)}` }
  }
}

function dataFieldsIn(schema: JsonObject, prefix = ''): DataField[] {
  return propertiesOf(schema).flatMap(([name, property]): DataField | DataField[] => {
    if (!isJsonObject(property)) return []
    const path = prefix + name
    const types = [property.type].flat()
    if (types.includes('object')) return dataFieldsIn(property, `${path}.`)
    const listed = Array.isArray(property.enum) ? property.enum.filter((value) => typeof value !== 'object') : undefined
    return { path, isList: types.includes('array'), values: types.includes('boolean') ? [true, false] : listed }
  })
}

/** What an agent's data part is known to hold: its schema's fields, and the rows of its queries. */
export function dataFields(agent?: AgentDoc): DataField[] {
  const fields = dataFieldsIn(agent?.output ?? {})
  const hasRows = agent?.skills?.some(({ query }) => query) && !fields.some(({ path }) => path === 'rows')
  return hasRows ? [...fields, { path: 'rows', isList: true }] : fields
}
