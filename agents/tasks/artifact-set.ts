import type { Artifact, Part } from '../domain/a2a.ts'

const isPlainText = (part: Part | undefined): part is { text: string } =>
  part?.text !== undefined && part.metadata === undefined && part.filename === undefined

/** Artifacts as their chunks add up. Appended text joins the text before it, so a chunk costs the same at any length. */
export class ArtifactSet {
  readonly #byId = new Map<string, Artifact>()

  constructor(artifacts: readonly Artifact[] = []) {
    for (const artifact of artifacts) this.add(artifact, false)
  }

  has(artifactId: string): boolean {
    return this.#byId.has(artifactId)
  }

  add(chunk: Artifact, append: boolean): void {
    const artifact = append ? this.#byId.get(chunk.artifactId) : undefined
    if (!artifact) {
      this.#byId.set(chunk.artifactId, { ...chunk, parts: [...chunk.parts] })
      return
    }
    if (chunk.metadata) artifact.metadata = { ...artifact.metadata, ...chunk.metadata }
    const { parts } = artifact
    const [first, ...rest] = chunk.parts
    const last = parts.at(-1)
    if (isPlainText(first) && isPlainText(last)) parts.splice(-1, 1, { ...last, text: last.text + first.text }, ...rest)
    else parts.push(...chunk.parts)
  }

  list(): Artifact[] {
    return [...this.#byId.values()]
  }
}
