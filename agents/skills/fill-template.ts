import type { Json, JsonObject } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import { TEMPLATE_PLACEHOLDER } from '../domain/skill-match.ts'

/** One pass, so braces inside a value stay as they are. */
export function fillTemplate(template: string, input: JsonObject): string {
  return template.replace(TEMPLATE_PLACEHOLDER, (_, written: string) => {
    const value = valueAt(input, written)
    return typeof value === 'string' ? value : JSON.stringify(value)
  })
}

export function valueAt(input: JsonObject, written: string): Json {
  const path = written.trim()
  const value = child(input, path) ?? path.split('.').reduce<Json | undefined>(child, input)
  if (value === undefined || value === null) {
    const given = Object.keys(input).filter((key) => input[key] !== null)
    const has = given.length ? `The input has: ${given.slice(0, 30).join(', ')}.` : 'The input is empty.'
    throw new Refusal('skill-failed', `There is no value for {{${path}}}. ${has} Supply it, or correct the template.`)
  }
  return value
}

function child(value: Json | undefined, key: string): Json | undefined {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined
}
