import { randomFillSync } from 'node:crypto'
import { v7 } from 'uuid'

const ID_BYTES = 16
const pool = new Uint8Array(256 * ID_BYTES)
let used = pool.length
let msecs = 0
let seq = 0

/**
 * A version 7 UUID, later than any made here before, so that new rows land at the end of their index. Left to itself the
 * library asks the system for each id's random bytes, which costs more than storing a task.
 */
export function timeOrderedId(): string {
  if (used === pool.length) {
    randomFillSync(pool)
    used = 0
  }
  const now = Math.max(msecs, Date.now())
  seq = now === msecs ? seq + 1 : 0
  msecs = now
  used += ID_BYTES
  return v7({ msecs, seq, random: pool.subarray(used - ID_BYTES, used) })
}
