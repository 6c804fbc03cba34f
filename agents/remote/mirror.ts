import { isDeepStrictEqual } from 'node:util'
import { type Artifact, type Part, textOf } from '../domain/a2a.ts'
import { ArtifactSet } from '../tasks/artifact-set.ts'
import { tooLarge } from './http.ts'
import { MAX_TASK_BYTES } from './line.ts'
import type { RemoteStatus, Update } from './read-reply.ts'

export type Emit = (chunk: Artifact, append: boolean, lastChunk: boolean) => void

/** Where a message left the other side's task. */
export interface Rest {
  status: RemoteStatus
  artifacts: Artifact[]
}

/** Our copy of a remote task's artifacts. Chunks and snapshots may overlap; only what is new is passed on. */
export class Mirror {
  readonly #earlier: readonly Artifact[]
  readonly #held: ArtifactSet
  readonly #emit: Emit
  #sizeBytes = 0

  constructor(earlier: readonly Artifact[], emit: Emit) {
    this.#earlier = earlier
    this.#held = new ArtifactSet(earlier)
    this.#emit = emit
  }

  take({ kind, artifacts, append, lastChunk }: Update): void {
    const held = new Map(
      kind === 'artifactUpdate' || !artifacts.length ? [] : this.#held.list().map((one) => [one.artifactId, one]),
    )
    for (const artifact of artifacts) {
      if (kind === 'artifactUpdate') this.#add(artifact, append, lastChunk)
      else this.#catchUp(artifact, held.get(artifact.artifactId)?.parts)
    }
  }

  /** What came with the status, or else `aside`, is the answer if no artifact brought new words. Beside those it is a remark, such as "Done". */
  rest(status: RemoteStatus, aside: Part[]): Rest {
    const words = status.parts.length > 0 ? status.parts : aside
    if (status.state === 'completed' && words.length > 0 && textsOf(this.#held.list()) === textsOf(this.#earlier)) {
      this.#add({ artifactId: 'reply', parts: words }, false, true)
    }
    return { status, artifacts: this.#held.list() }
  }

  #add(chunk: Artifact, append: boolean, lastChunk: boolean): void {
    this.#sizeBytes += JSON.stringify(chunk).length
    if (this.#sizeBytes > MAX_TASK_BYTES) throw tooLarge(MAX_TASK_BYTES)
    this.#held.add(chunk, append)
    this.#emit(chunk, append, lastChunk)
  }

  #catchUp(artifact: Artifact, held: Part[] | undefined): void {
    if (isDeepStrictEqual(artifact.parts, held)) return
    const joined = joinChunks(artifact)
    const [before, now] = [soleText(held), soleText(joined)]
    if (before !== undefined && now?.startsWith(before)) {
      const text = now.slice(before.length)
      if (text) this.#add({ ...artifact, parts: [{ ...joined[0], text }] }, true, false)
    } else if (!isDeepStrictEqual(joined, held)) {
      this.#add({ ...artifact, parts: looksChunked(artifact.parts) ? joined : artifact.parts }, false, false)
    }
  }
}

const textsOf = (artifacts: readonly Artifact[]) => artifacts.map(({ parts }) => textOf(parts)).join('')

function soleText(parts: Part[] | undefined): string | undefined {
  return parts?.length === 1 && !parts[0]?.metadata && !parts[0]?.filename ? parts[0]?.text : undefined
}

/** Most servers keep each streamed chunk as a part of its own. This gives what the stream would have added up to. */
function joinChunks({ artifactId, parts }: Artifact): Part[] {
  const whole = new ArtifactSet()
  for (const part of parts) whole.add({ artifactId, parts: [part] }, true)
  return whole.list()[0]?.parts ?? []
}

/** Chunks bring their own spacing. Texts that have none at any seam are separate ones, and stay on separate lines. */
function looksChunked(parts: Part[]): boolean {
  return parts.some(({ text }, index) => {
    const before = parts[index - 1]?.text
    return text !== undefined && before !== undefined && /\s/.test(before.slice(-1) + text.slice(0, 1))
  })
}
