import { MAX_JSON_VALUES, TOO_MANY_VALUES, tooDeep } from '../../../agents/net/json-bounds.ts'
import { MAX_DEPTH } from './request-body.ts'

/** The protocol buffers that can nest or repeat, and by field number what each holds. */
const HOLDS: Record<string, Record<number, string>> = {
  SendMessage: { 2: 'message', 3: 'leaf', 4: 'struct' },
  SendStreamingMessage: { 2: 'message', 3: 'leaf', 4: 'struct' },
  CancelTask: { 3: 'struct' },
  message: { 5: 'part', 6: 'struct' },
  part: { 4: 'value', 5: 'struct' },
  struct: { 1: 'entry' },
  entry: { 2: 'value' },
  value: { 5: 'struct', 6: 'list' },
  list: { 1: 'value' },
}
const [VARINT, FIXED_64, DELIMITED, FIXED_32] = [0, 1, 2, 5]

/** Completes "It …" if a gRPC request is past the bounds of JSON, before it is decoded: two bytes make a value. */
export function excessInProto(bytes: Buffer, method: string): string | undefined {
  let at = 0
  let values = 0
  const varint = () => {
    let number = 0
    for (let weight = 1; at < bytes.length; weight *= 128) {
      const byte = bytes[at++] ?? 0
      number += (byte % 128) * weight
      if (byte < 128) break
    }
    return number
  }
  const walk = (type: string, end: number, depth: number): string | undefined => {
    if (depth > MAX_DEPTH) return tooDeep(MAX_DEPTH)
    while (at < end) {
      if (type !== 'entry' && type !== 'value' && ++values > MAX_JSON_VALUES) return TOO_MANY_VALUES
      const tag = varint()
      const form = tag % 8
      if (form === VARINT) varint()
      else if (form === FIXED_64 || form === FIXED_32) at += form === FIXED_64 ? 8 : 4
      else if (form === DELIMITED) {
        const fieldEnd = varint() + at
        if (!(fieldEnd <= end)) return MALFORMED
        const inner = HOLDS[type]?.[Math.floor(tag / 8)]
        const excess = inner && walk(inner, fieldEnd, depth + Number(inner !== 'entry' && inner !== 'value'))
        if (excess) return excess
        at = fieldEnd
      } else return MALFORMED
    }
    return at === end ? undefined : MALFORMED
  }
  return walk(method, bytes.length, 1)
}

const MALFORMED = 'is not a protocol buffer of A2A'
