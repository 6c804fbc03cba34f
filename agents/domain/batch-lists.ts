import type { ArtifactView } from './run-view.ts'

/** The lists that one batch of events changes. Each is copied once, and the copy is then changed in place. */
export class BatchLists {
  readonly #copies = new Set<unknown[]>()
  readonly #places = new Map<ArtifactView[], Map<string, number>>()

  plus<Item>(list: Item[], item: Item): Item[] {
    const copy = this.#copyOf(list)
    copy.push(item)
    return copy
  }

  minus<Item>(list: Item[], item: Item): Item[] {
    const index = list.indexOf(item)
    if (index < 0) return list
    const copy = this.#copyOf(list)
    copy.splice(index, 1)
    return copy
  }

  /** Replaces the artifact of this id, or adds it at the end. */
  withArtifact(list: ArtifactView[], id: string, change: (old?: ArtifactView) => ArtifactView): ArtifactView[] {
    const copy = this.#copyOf(list)
    const index = copy.at(-1)?.artifactId === id ? copy.length - 1 : this.#placeIn(copy, id)
    copy[index] = change(copy[index])
    return copy
  }

  #placeIn(copy: ArtifactView[], id: string): number {
    const places = this.#places.get(copy) ?? new Map(copy.map(({ artifactId }, index) => [artifactId, index]))
    const place = places.get(id) ?? copy.length
    this.#places.set(copy, places.set(id, place))
    return place
  }

  #copyOf<Item>(list: Item[]): Item[] {
    if (this.#copies.has(list)) return list
    const copy = [...list]
    this.#copies.add(copy)
    return copy
  }
}
