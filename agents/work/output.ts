import { isDeepStrictEqual } from 'node:util'
import { type Artifact, type Part, readableText, textOf } from '../domain/a2a.ts'
import type { Files } from '../store/files.ts'
import type { Activation } from '../tasks/activation.ts'
import { ArtifactSet } from '../tasks/artifact-set.ts'
import { marksOf } from './grounding.ts'

export const ANSWER_ID = 'answer'

/**
 * Where an agent's own output goes while it is made: straight to the sender, or, where it first needs an approval or
 * feeds a pipeline, into a draft that only the owner sees.
 */
export class Output {
  readonly #withheld: boolean
  readonly #activation: Activation
  readonly #files: Files
  readonly #made = new ArtifactSet()
  #streaming = false
  #unnamed = 0

  constructor(activation: Activation, files: Files, withheld: boolean) {
    this.#files = files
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
    const artifact = {
      ...chunk,
      parts: this.#files.intern(chunk.parts),
      artifactId: chunk.artifactId ?? `artifact-${this.#unnamed}`,
    }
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

  /** Closes the answer as exactly this. `streamed` is the model's last words, which may have gone out already. */
  finishAs(answer: Pick<Artifact, 'parts' | 'metadata'>, streamed: string): Artifact[] {
    const artifact = { artifactId: ANSWER_ID, ...answer }
    // A draft of it is on record from the time when it streamed.
    if (this.#withheld) return [artifact]
    const [first, ...others] = answer.parts
    const goesOn = this.#streaming && first?.text?.startsWith(streamed)
    const parts = goesOn ? [{ text: first?.text?.slice(streamed.length) }, ...others] : answer.parts
    this.add({ ...artifact, parts }, goesOn ?? false, true)
    return this.#made.list()
  }
}

/** All parts of an output, as the next agent gets them: marked with their source, and texts a paragraph apart. */
export function partsFrom(agent: string, artifacts: readonly Artifact[], label?: string): Part[] {
  const parts = artifacts.flatMap((artifact) => artifact.parts)
  const texts = artifacts.flatMap((artifact) => textOf(artifact.parts) || [])
  const text = [...(label ? [`${label}:`] : []), ...texts].join('\n\n')
  const others = parts.filter((part) => part.text === undefined)
  return [...(text || others.length === 0 ? [{ text }] : []), ...others].map((part: Part, index) => ({
    ...part,
    metadata: { ...part.metadata, from: agent, ...(index === 0 && marksOf(artifacts)) },
  }))
}
