import { totalmem } from 'node:os'
import { join } from 'node:path'
import type { ModelSpec } from '../domain/model-spec.ts'
import { Refusal } from '../domain/refusal.ts'
import type { ModelRequest, Reply } from '../models/model.ts'
import type { SkillLaunch } from '../skills/warm-process.ts'
import { Downloads } from './downloads.ts'
import { checkGguf } from './gguf-file.ts'
import type { Source } from './model-protocol.ts'
import { ModelQueue } from './model-queue.ts'

const IDLE_MS = 5 * 60_000
const MAX_CONTEXT_TOKENS = 32_768

interface BuiltinOptions {
  dataDir: string
  /** How to start model-process.ts. */
  launch?: SkillLaunch
  hub?: string
  idleMs?: number
}

interface GenerateOptions {
  signal: AbortSignal
  onPause(): void
}

/** The model that runs on this computer, in a process of its own. */
export class Builtin {
  readonly downloads: Downloads
  readonly #queue: ModelQueue | undefined
  readonly #contexts = new Map<string, Promise<number>>()

  constructor({ dataDir, launch, hub = process.env.HF_ENDPOINT, idleMs = IDLE_MS }: BuiltinOptions) {
    this.downloads = new Downloads(join(dataDir, 'models'), hub || 'https://huggingface.co')
    this.#queue = launch && new ModelQueue(launch, idleMs)
  }

  /** Loads the model the first time, since its file has a say. */
  async contextTokens(spec: ModelSpec): Promise<number> {
    const source = await this.#sourceOf(spec)
    const key = JSON.stringify(source)
    const tokens = this.#contexts.get(key) ?? this.#run({ source }).then(({ contextTokens }) => contextTokens)
    this.#contexts.set(key, tokens)
    tokens.catch(() => this.#contexts.delete(key))
    return tokens
  }

  async generate(spec: ModelSpec, request: ModelRequest, reply: Reply, options: GenerateOptions): Promise<void> {
    const source = await this.#sourceOf(spec)
    const { turn } = await this.#run({ source, request }, options.signal, ({ text, bytes, usage }) => {
      reply.fresh += text
      reply.outputBytes += bytes
      reply.deltas += Number(bytes > 0)
      reply.usage = usage
      reply.rawUsage = usage
      options.onPause()
    })
    reply.calls = turn?.calls.map((call) => ({ id: '', ...call })) ?? []
    reply.finish = turn?.finish
  }

  async close(): Promise<void> {
    await Promise.all([this.downloads.close(), this.#queue?.close()])
  }

  #run(...job: Parameters<ModelQueue['run']>) {
    if (!this.#queue) throw new Refusal('unsupported', 'This program has no built-in model. Choose another model.')
    return this.#queue.run(...job)
  }

  async #sourceOf({ id, file: own, contextTokens }: ModelSpec): Promise<Source> {
    if (!own && this.downloads.status(id).state !== 'ready') {
      const remedy = `Download it under Models, or run: switchboard model download ${id}`
      throw new Refusal('no-model', `The built-in model is not downloaded yet. ${remedy}`)
    }
    const file = own ?? this.downloads.pathOf(id)
    // The context of a model with four billion parameters takes about 150 kB a token.
    const usualTokens = totalmem() > 15e9 ? 16_384 : 8192
    const maxContextTokens = Math.min(contextTokens ?? usualTokens, MAX_CONTEXT_TOKENS)
    return { file, changedMs: (await checkGguf(file)).changedMs, maxContextTokens }
  }
}
