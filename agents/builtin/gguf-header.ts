import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'

/** The largest vocabularies take about a quarter of this. */
const MAX_HEADER_BYTES = 64 * 2 ** 20
const MAX_DEPTH = 16
const [STRING, ARRAY] = [8, 9]
/** By GGUF's number for each type of value. */
const FIXED_BYTES = [1, 1, 2, 2, 4, 4, 4, 1, undefined, undefined, 8, 8, 8]

/** node-llama-cpp believes the counts in a header, and in a damaged one reads on past the file's end for ever. */
export async function checkHeader(path: string): Promise<void> {
  const bytes = await buffer(createReadStream(path, { end: MAX_HEADER_BYTES, highWaterMark: 2 ** 22 }))
  let at = 0
  const skip = (count: number) => {
    at += count
    if (!(at <= bytes.length)) throw new Error('its header is broken')
    return at - count
  }
  const u32 = () => bytes.readUInt32LE(skip(4))
  const u64 = () => Number(bytes.readBigUInt64LE(skip(8)))
  const skipValues = (type: number, count: number, depth = 0): void => {
    if (depth > MAX_DEPTH) throw new Error('its header is broken')
    if (type === STRING) for (let left = count; left > 0; left--) skip(u64())
    else if (type === ARRAY) for (let left = count; left > 0; left--) skipValues(u32(), u64(), depth + 1)
    else skip(count * (FIXED_BYTES[type] ?? Number.NaN))
  }
  skip(8)
  const [tensors, entries] = [u64(), u64()]
  for (let left = entries; left > 0; left--) {
    skipValues(STRING, 1)
    skipValues(u32(), 1)
  }
  // Each tensor has a name, its dimensions, a type and an offset.
  for (let left = tensors; left > 0; left--) {
    skipValues(STRING, 1)
    skip(u32() * 8 + 12)
  }
}
