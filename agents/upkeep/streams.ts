import type { Fact } from '../domain/events.ts'

type Piece = Extract<Fact, { type: 'chunk' | 'draft' }>

/** Joins the pieces of each stream onto its first, so that `reduceRun` makes the same output of them. */
export class Streams {
  /** The first pieces that have taken in others, by `seq`. */
  readonly grown = new Map<number, Piece>()
  readonly #firsts = new Map<string, { seq: number; fact: Piece }>()

  /** Whether the piece has become part of an earlier one. */
  absorbs({ seq, taskId }: { seq: number; taskId: string }, piece: Piece): boolean {
    const stream = piece.type === 'chunk' ? `${taskId}/${piece.artifactId}` : taskId
    const first = this.#firsts.get(stream)
    if (!first || !piece.append) {
      this.#firsts.set(stream, { seq, fact: piece })
      return false
    }
    const { fact } = first
    fact.text += piece.text
    if (fact.type === 'chunk' && piece.type === 'chunk') {
      fact.name = piece.name ?? fact.name
      fact.data = piece.data ?? fact.data
      if (piece.files) fact.files = [...(fact.files ?? []), ...piece.files]
    }
    this.grown.set(first.seq, fact)
    return true
  }
}
