import type { JsonObject, Part } from '../domain/a2a.ts'
import type { FileRef } from '../domain/files.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Skill } from '../domain/team.ts'
import type { Ledger } from '../ledger/ledger.ts'
import type { SkillRunner } from '../skills/skill-runner.ts'
import type { Files } from '../store/files.ts'
import type { Journal } from '../store/journal.ts'
import type { Secrets } from '../store/secrets.ts'
import type { Store } from '../store/store.ts'
import type { Activation } from '../tasks/activation.ts'
import type { Tool } from '../work/tool.ts'

export interface ToolsParts {
  store: Store
  journal: Journal
  ledger: Ledger
  secrets: Secrets
  files: Files
  skills: SkillRunner
  env: NodeJS.ProcessEnv
}

export class Tools {
  readonly parts: ToolsParts

  constructor(parts: ToolsParts) {
    this.parts = parts
  }

  async offer(_activation: Activation): Promise<Tool[]> {
    return []
  }

  async callSkill(_activation: Activation, _skill: Skill, _input: JsonObject): Promise<Part[]> {
    throw new Refusal('unsupported', 'A skill cannot call a tool yet.')
  }

  async textOf(_file: FileRef, _signal: AbortSignal): Promise<string | undefined> {
    return undefined
  }

  async close(): Promise<void> {}
}
