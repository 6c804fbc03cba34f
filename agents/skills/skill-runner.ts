import { tmpdir } from 'node:os'
import { resolve } from 'node:path'
import type { JsonObject, Message, Part } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Skill } from '../domain/team.ts'
import { fillTemplate } from './fill-template.ts'
import { SkillCall, type SkillHost } from './skill-call.ts'
import type { DocumentWork, ModuleWork, QueryWork } from './skill-protocol.ts'
import { type SkillLaunch, WarmProcess } from './warm-process.ts'

export type { SkillHost, SkillLaunch }

/** What the handler returned, without what it streamed. */
type SkillResult = { parts: Part[] }

interface SkillJob {
  skill: Skill
  input: JsonObject
  message: Message
  /** The folder that the skill's paths are relative to. */
  dir: string
}

const DEFAULT_TIMEOUT_SECONDS = 60

/** Runs skill handlers. Each query and module skill has a process of its own, so a fault in one harms nothing else. */
export class SkillRunner {
  readonly #launch: SkillLaunch
  /** The process that takes each skill's next call. */
  readonly #current = new Map<string, WarmProcess>()
  readonly #alive = new Set<WarmProcess>()
  /** By skill: settles when the next call may start. */
  readonly #turns = new Map<string, Promise<unknown>>()
  #isClosed = false

  constructor(launch: SkillLaunch) {
    this.#launch = launch
  }

  /** Rejects with a Refusal, with what the host threw, or with the signal's reason. */
  async run(job: SkillJob, host: SkillHost, signal: AbortSignal): Promise<SkillResult> {
    signal.throwIfAborted()
    const { skill, input, dir } = job
    if (skill.reply !== undefined) return { parts: [{ text: fillTemplate(skill.reply, input) }] }
    const work = workOf(job)
    const key = JSON.stringify([dir, skill.id, skill.module, skill.query])
    const timeoutSeconds = skill.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS
    const call = new SkillCall({ skillId: skill.id, work, timeoutSeconds }, host, signal)
    return { parts: await this.#start(key, dir, call) }
  }

  /** Turns a document into text, in a process that all documents share. Rejects as `run` does. */
  async convert(work: DocumentWork, signal: AbortSignal): Promise<Part[]> {
    signal.throwIfAborted()
    const order = { skillId: work.format, work, timeoutSeconds: DEFAULT_TIMEOUT_SECONDS }
    return this.#start('documents', tmpdir(), new SkillCall(order, undefined, signal))
  }

  close(): void {
    this.#isClosed = true
    for (const process of this.#alive) process.kill('was stopped because Switchboard closed')
  }

  #start(key: string, dir: string, call: SkillCall): Promise<Part[]> {
    // Queries and documents take turns, so that each one's time is its own. Modules wait only to learn if their process is stuck.
    const turn = Promise.resolve(this.#turns.get(key))
      .then(async () => {
        await this.#current.get(key)?.dropsSettled()
        if (call.hasEnded) return
        this.#processFor(key, dir).start(call)
        if (call.order.work.kind !== 'module') await Promise.allSettled([call.result])
      })
      .catch((error) => call.fail(error))
      .finally(() => this.#turns.get(key) === turn && this.#turns.delete(key))
    this.#turns.set(key, turn)
    return call.result
  }

  #processFor(key: string, dir: string): WarmProcess {
    if (this.#isClosed) throw new Refusal('skill-failed', 'Switchboard is closing. Run the prompt again.')
    const current = this.#current.get(key)
    if (current?.isFit()) return current
    current?.retire()
    const started = new WarmProcess(this.#launch, dir, () => {
      this.#alive.delete(started)
      if (this.#current.get(key) === started) this.#current.delete(key)
    })
    this.#alive.add(started)
    this.#current.set(key, started)
    return started
  }
}

function workOf({ skill, input, message, dir }: SkillJob): QueryWork | ModuleWork {
  if (skill.module) return { kind: 'module', file: resolve(dir, skill.module), input, message }
  if (!skill.query) throw new Error(`The skill "${skill.id}" has no handler that runs in a process`)
  const tables = Object.entries(skill.query.tables).map(([name, file]) => [name, resolve(dir, file)])
  return { kind: 'query', tables: Object.fromEntries(tables), sql: skill.query.sql, input }
}
