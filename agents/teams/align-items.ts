import { isDeepStrictEqual } from 'node:util'
import { isJsonObject, type Json } from '../domain/a2a.ts'

const SAME_ITEM: ((old: Json, value: Json, isInPlace: boolean) => boolean)[] = [
  (old, value, isInPlace) => isInPlace && isDeepStrictEqual(old, value),
  (old, value) => isDeepStrictEqual(old, value),
  (old, value) => identityOf(old) === identityOf(value),
  (_old, _value, isInPlace) => isInPlace,
]

/** For each new list item, the index of the old one that it is (perhaps edited or moved), or -1. */
export function alignItems(olds: Json[], values: Json[]): number[] {
  const indexes = values.map(() => -1)
  const free = new Set(olds.keys())
  for (const isSame of SAME_ITEM) {
    for (const [position, value] of values.entries()) {
      if (indexes[position] !== -1) continue
      const index = free.values().find((candidate) => isSame(olds[candidate] as Json, value, candidate === position))
      if (index === undefined) continue
      indexes[position] = index
      free.delete(index)
    }
  }
  return indexes
}

/** A skill is known by its id, and an edge by its target. */
function identityOf(item: Json): Json {
  return isJsonObject(item) ? (item.id ?? item.to ?? item) : item
}
