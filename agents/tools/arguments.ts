import type { ValidateFunction } from 'ajv'
import { isJsonObject, type Json, type JsonObject } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import { TEMPLATE_PLACEHOLDER } from '../domain/skill-match.ts'
import { fillTemplate, valueAt } from '../skills/fill-template.ts'
import type { Operation } from './operation.ts'

const MAX_VALIDATORS = 500
const MATCH_ALL = Object.assign(() => ({ test: () => true }), { code: '' })

/** Checks arguments against their operation's JSON Schema. */
export class ArgumentChecker {
  readonly #validators = new Map<string, ValidateFunction | undefined>()
  readonly #patterns: boolean

  /** `patterns: false` runs no regular expression of a schema, since one from a stranger could take for ever. */
  constructor({ patterns = true } = {}) {
    this.#patterns = patterns
  }

  /** `fromWords`: the values were typed into a pattern, so "3" may stand for 3, and one item for a list. */
  async check({ name, parameters }: Operation, given: unknown, fromWords = false): Promise<JsonObject> {
    if (!isJsonObject(given)) throw new Refusal('bad-input', `The arguments of ${name} must be a JSON object.`)
    const validate = await this.#validator(parameters, fromWords)
    const args = structuredClone(given)
    // Models often send null for an argument that they mean to leave out.
    const withoutNulls = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null))
    if (!validate || (!fromWords && validate(args))) return args
    if (validate(withoutNulls)) return withoutNulls
    const faults = (validate.errors ?? []).slice(0, 5).map(({ instancePath, message, params }) => {
      const about = params.additionalProperty ?? params.allowedValues?.join(', ')
      return `${instancePath.slice(1) || 'the object'} ${message}${about ? ` (${about})` : ''}`
    })
    throw new Refusal('bad-input', `The arguments do not fit ${name}: ${faults.join('; ')}.`)
  }

  async #validator(parameters: JsonObject, fromWords: boolean): Promise<ValidateFunction | undefined> {
    const key = JSON.stringify([parameters, fromWords])
    if (this.#validators.has(key)) return this.#validators.get(key)
    const { Ajv2020 } = await import('ajv/dist/2020.js')
    const lenient = {
      strict: false,
      meta: false,
      validateSchema: false,
      validateFormats: false,
      logger: false,
    } as const
    if (this.#validators.size >= MAX_VALIDATORS) this.#validators.clear()
    try {
      const code = this.#patterns ? {} : { regExp: MATCH_ALL }
      const ajv = new Ajv2020({ ...lenient, code, allErrors: true, coerceTypes: fromWords && 'array' })
      if (!this.#patterns) ajv.removeKeyword('patternProperties')
      // `$async` would make the check a promise, whose rejection would end the program.
      this.#validators.set(key, ajv.compile({ ...parameters, $async: false }))
    } catch {
      // A schema that cannot be compiled is an MCP server's or a page's, which checks its own input.
      this.#validators.set(key, undefined)
    }
    return this.#validators.get(key)
  }
}

/** Fills the {{placeholders}} in a skill's arguments. One that stands alone keeps its value's type. */
export function fillArguments(template: Json, input: JsonObject): Json {
  if (Array.isArray(template)) return template.map((item) => fillArguments(item, input))
  if (isJsonObject(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, fillArguments(value, input)]))
  }
  if (typeof template !== 'string') return template
  const [first] = template.matchAll(TEMPLATE_PLACEHOLDER)
  return first?.[0] === template ? valueAt(input, first[1] ?? '') : fillTemplate(template, input)
}
