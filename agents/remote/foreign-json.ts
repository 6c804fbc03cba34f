import { isJsonObject, type Json, type JsonObject } from '../domain/a2a.ts'
import { RemoteFault } from './remote-fault.ts'

const MAX_DEPTH = 100

/** Text that is not JSON comes back as it is, so that it can be recorded and quoted. */
export function parseForeign(text: string): Json {
  let value: Json
  try {
    value = JSON.parse(text)
  } catch {
    return text
  }
  return refuseDeep(value)
}

/** Level by level, since what is too deep for us is also too deep for the call stack. */
export function refuseDeep(value: Json): Json {
  const isBranch = (field: Json) => typeof field === 'object' && field !== null
  let level = [value].filter(isBranch)
  for (let depth = 1; level.length > 0; depth++) {
    if (depth > MAX_DEPTH) throw new RemoteFault('oversized', `Its reply is nested more than ${MAX_DEPTH} levels deep.`)
    level = level.flatMap((branch) => Object.values<Json>(branch).filter(isBranch))
  }
  return value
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
