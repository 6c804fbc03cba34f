import { isDeepStrictEqual } from 'node:util'
import { type Artifact, type Part, readableText, textOf } from '../domain/a2a.ts'
import type { Activation } from '../tasks/activation.ts'
import { ArtifactSet } from '../tasks/artifact-set.ts'

export const ANSWER_ID = 'answer'

/**
 * Where an agent's own output goes while it is made: straight to the sender, or, where it first needs an approval or
 * feeds a pipeline, into a draft that only the owner sees.
 */
export class Output {
  readonly #withheld: boolean
  readonly #activation: Activation
  readonly #made = new ArtifactSet()
  #streaming = false
  #unnamed = 0

  constructor(activation: Activation, withheld: boolean) {
    this.#withheld = withheld
    this.#activation = activation
  }

  write(text: string): void {
    this.add({ artifactId: ANSWER_ID, parts: [{ text }] }, this.#streaming, false)
    this.#streaming = true
  }

  /** The next words replace those so far, which turned out to be an aside. */
  startOver(): void {
    this.#streaming = false
  }

  /** An artifact without an id is numbered, so that the same one replaces it if the work runs again. */
  add(chunk: Omit<Artifact, 'artifactId'> & { artifactId?: string }, append: boolean, lastChunk: boolean): void {
    if (!chunk.artifactId && !append) this.#unnamed += 1
    const artifact = { ...chunk, artifactId: chunk.artifactId ?? `artifact-${this.#unnamed}` }
    const appends = append && this.#made.has(artifact.artifactId)
    this.#made.add(artifact, appends)
    if (this.#withheld) this.#activation.record({ type: 'draft', append: appends, text: readableText(artifact.parts) })
    else this.#activation.emit(artifact, appends, lastChunk)
  }

  /** Takes over what was made before the task last woke, so that chunks can add to it. Nothing is sent twice. */
  adopt(artifacts: readonly Artifact[]): void {
    const sent = new Map(this.#activation.artifacts.list().map(({ artifactId, parts }) => [artifactId, parts]))
    for (const artifact of artifacts) {
      this.#made.add(artifact, false)
      if (this.#withheld || isDeepStrictEqual(sent.get(artifact.artifactId), artifact.parts)) continue
      this.#activation.emit(artifact, false, false)
    }
  }

  /** Closes the answer with what was not streamed, and gives all that was made. */
  finish(parts: Part[]): Artifact[] {
    if (this.#streaming || parts.length > 0) {
      const rest = parts.length > 0 ? parts : [{ text: '' }]
      this.add({ artifactId: ANSWER_ID, parts: rest }, this.#streaming, true)
    }
    return this.#made.list()
  }

  /** Closes the answer as exactly this text, whether it has just streamed or comes from a stored step. */
  finishAs(text: string): Artifact[] {
    if (this.#streaming) return this.finish([])
    // Its draft is on record from the time when it streamed.
    return this.#withheld ? [{ artifactId: ANSWER_ID, parts: [{ text }] }] : this.finish([{ text }])
  }
}

/** All parts of an output, as the next agent gets them: marked with their source, and texts a paragraph apart. */
export function partsFrom(agent: string, artifacts: readonly Artifact[], label?: string): Part[] {
  const parts = artifacts.flatMap((artifact) => artifact.parts)
  const texts = artifacts.flatMap((artifact) => textOf(artifact.parts) || [])
  const text = [...(label ? [`${label}:`] : []), ...texts].join('\n\n')
  const others = parts.filter((part) => part.text === undefined)
  return [...(text || others.length === 0 ? [{ text }] : []), ...others].map((part: Part) => ({
    ...part,
    metadata: { ...part.metadata, from: agent },
  }))
}
