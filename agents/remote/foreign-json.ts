import { isJsonObject, type Json, type JsonObject } from '../domain/a2a.ts'
import { excessIn, excessOf } from '../net/json-bounds.ts'
import { RemoteFault } from './remote-fault.ts'

/** Text that is not JSON comes back as it is, so that it can be recorded and quoted. */
export function parseForeign(text: string): Json {
  refuse(excessIn(text))
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

export function refuseDeep(value: Json): Json {
  refuse(excessOf(value))
  return value
}

function refuse(excess: string | undefined): void {
  if (excess) throw new RemoteFault('oversized', `Its reply ${excess}.`)
}

export const objectIn = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {})
export const listIn = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : [])
export const textIn = (value: Json | undefined): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text
}

/** A short quotation of the other side's value, for a message. */
export function shown(value: Json | undefined): string {
  return value === undefined ? 'nothing' : clip(JSON.stringify(value), 120)
}
