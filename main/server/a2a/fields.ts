import { RequestMalformedError } from '@a2a-js/sdk/errors'
import { isJsonObject, type Json, type JsonObject } from '../../../agents/domain/a2a.ts'

const MAX_NAME_LENGTH = 1024
const MAX_ITEMS = 1000
const MAX_INT32 = 2 ** 31 - 1

/** An object in a request, read as ProtoJSON is: by either spelling of a name, and with null standing for absent. */
export class Fields {
  readonly json: JsonObject
  readonly #path: string

  constructor(value: unknown, path: string) {
    if (!isJsonObject(value)) throw new RequestMalformedError(`${path} must be an object.`)
    this.json = value
    this.#path = path
  }

  refuse(name: string, rule: string): never {
    throw new RequestMalformedError(`${this.#path}${name && `.${name}`} ${rule}.`)
  }

  get(name: string): Json | undefined {
    return this.json[name] ?? this.json[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] ?? undefined
  }

  text(name: string): string | undefined {
    const value = this.get(name)
    return value === undefined || typeof value === 'string' ? value : this.refuse(name, 'must be a string')
  }

  /** An id or another short string. An empty one is absent. */
  name(name: string, maxLength = MAX_NAME_LENGTH): string | undefined {
    const value = this.text(name) || undefined
    return value && value.length > maxLength ? this.refuse(name, `must have at most ${maxLength} characters`) : value
  }

  required(name: string, maxLength?: number): string {
    return this.name(name, maxLength) ?? this.refuse(name, 'is required')
  }

  flag(name: string): boolean | undefined {
    const value = this.get(name)
    if (value === 'true' || value === 'false') return value === 'true'
    return value === undefined || typeof value === 'boolean' ? value : this.refuse(name, 'must be true or false')
  }

  count(name: string, least = 0, most = MAX_INT32): number | undefined {
    const given = this.get(name)
    if (given === undefined) return undefined
    const value = typeof given === 'string' && /^\d+$/.test(given) ? Number(given) : given
    if (typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most) return value
    return this.refuse(name, `must be a whole number from ${least} to ${most}`)
  }

  /** One of an enum's names, given by name or by its place in `names`. */
  choice<Name extends string>(name: string, names: readonly Name[]): Name | undefined {
    const value = this.get(name)
    if (value === undefined) return undefined
    const chosen = names.find((known, index) => value === known || value === index)
    return chosen ?? this.refuse(name, `must be one of ${names.join(', ')}`)
  }

  child(name: string): Fields | undefined {
    const value = this.get(name)
    return value === undefined ? undefined : new Fields(value, `${this.#path}.${name}`)
  }

  children(name: string): Fields[] {
    return this.#list(name)?.map((item, index) => new Fields(item, `${this.#path}.${name}[${index}]`)) ?? []
  }

  names(name: string): string[] | undefined {
    return this.#list(name)?.map((item) =>
      typeof item === 'string' ? item : this.refuse(name, 'must be a list of strings'),
    )
  }

  /** Standard, padded base64, from any form that tools write: wrapped, unpadded or URL-safe. */
  bytes(name: string): string | undefined {
    const text = this.text(name)?.replace(/[\r\n]/g, '')
    if (text === undefined) return undefined
    const digits = text.slice(0, text.length - (text.endsWith('==') ? 2 : text.endsWith('=') ? 1 : 0))
    if (/[^\w+/-]/.test(digits) || digits.length % 4 === 1) this.refuse(name, 'must be base64')
    return Buffer.from(digits, 'base64').toString('base64')
  }

  #list(name: string): Json[] | undefined {
    const value = this.get(name)
    if (value === undefined || (Array.isArray(value) && value.length <= MAX_ITEMS)) return value
    return this.refuse(name, `must be a list of at most ${MAX_ITEMS} items`)
  }
}
