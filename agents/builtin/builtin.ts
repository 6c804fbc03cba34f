import type { ModelSpec } from '../domain/model-spec.ts'
import { Refusal } from '../domain/refusal.ts'
import type { ModelRequest, Reply } from '../models/model.ts'
import type { SkillLaunch } from '../skills/warm-process.ts'

export interface GenerateOptions {
  signal: AbortSignal
  onPause(): void
}

/** The model that runs on this computer. */
export class Builtin {
  readonly options: { dataDir: string; launch?: SkillLaunch }

  constructor(options: { dataDir: string; launch?: SkillLaunch }) {
    this.options = options
  }

  async contextTokens(spec: ModelSpec): Promise<number> {
    throw new Refusal('no-model', `${spec.id} is not downloaded.`)
  }

  async generate(spec: ModelSpec, _request: ModelRequest, _reply: Reply, _options: GenerateOptions): Promise<void> {
    await this.contextTokens(spec)
  }

  async close(): Promise<void> {}
}
