import type { JsonObject, Part } from '../domain/a2a.ts'
import { Pause, Refusal } from '../domain/refusal.ts'
import { permissionOf, type ToolConfig } from '../domain/tool-spec.ts'
import type { Activation } from '../tasks/activation.ts'
import type { ArgumentChecker } from './arguments.ts'
import { type Connector, DEFAULT_TIMEOUT_SECONDS, failure, type Operation, type Outcome } from './operation.ts'

const DETAIL_CHARS = 300
const MAX_CHARS = { model: 40_000, skill: 1_000_000 }

export interface Target {
  id: string
  spec: Pick<ToolConfig, 'permissions' | 'timeoutSeconds'>
  connector: Pick<Connector, 'screen' | 'prepare' | 'call'>
  operation: Operation
}

/** `failed`: what went wrong, or with `refused` why a person said no. */
type CallResult = Outcome | { failed: string; refused?: boolean }

/** One call of one operation, as a step of its task: checked, approved where it must be, bounded, and made once. */
export class ToolCall {
  readonly #activation: Activation
  readonly #checker: ArgumentChecker
  readonly #target: Target
  readonly #key: string
  readonly #label: string
  #asked = 0

  constructor(activation: Activation, checker: ArgumentChecker, target: Target, key: string) {
    this.#activation = activation
    this.#checker = checker
    this.#target = target
    this.#key = key
    this.#label = `${target.id}.${target.operation.name}`
  }

  run(given: unknown, reader: 'model' | 'skill'): Promise<CallResult> {
    const detail = JSON.stringify(given ?? {}).slice(0, DETAIL_CHARS)
    return this.#activation.step(this.#key, { kind: 'tool', label: this.#label, detail }, async () => {
      try {
        const { parts, sources, data } = await this.#perform(given, reader)
        const keepsData = reader === 'skill' && JSON.stringify(data ?? null).length <= MAX_CHARS.skill
        return { parts: bounded(parts, MAX_CHARS[reader]), sources, data: keepsData ? data : undefined }
      } catch (error) {
        if (!(error instanceof Refusal) || this.#activation.signal.aborted) throw error
        const failed = error.message.slice(0, MAX_CHARS.model)
        if (error.code === 'rejected') return { failed, refused: true }
        // A model mends its own slips, and a skill's failure is its task's.
        if (error.code !== 'bad-input' && reader === 'model') this.#note(`${this.#label} failed. ${failed}`)
        return { failed }
      }
    })
  }

  async #perform(given: unknown, reader: 'model' | 'skill'): Promise<Outcome> {
    const { spec, connector, operation } = this.#target
    const wanted = await this.#check(given, reader === 'skill')
    const caution = connector.screen?.(operation, wanted)
    const asks = caution !== undefined || permissionOf(spec, operation.name, operation.changes) === 'ask'
    let args = asks ? await this.#approve(wanted, caution) : wanted
    for (let start = 1; ; start++) {
      const outcome = await this.#activation.attempt(() => this.#callOnce(args, start))
      if (outcome && (args === wanted || reader === 'skill')) return outcome
      if (outcome) {
        const text = `A person changed the arguments to: ${JSON.stringify(args).slice(0, 2000)}`
        return { ...outcome, parts: [{ text }, ...outcome.parts] }
      }
      args = await this.#approve(args, 'This call was cut off, and may already have had its effect.')
    }
  }

  /** Undefined if this start is on record already: its process ended before the result was stored. */
  async #callOnce(args: JsonObject, start: number): Promise<Outcome | undefined> {
    const activation = this.#activation
    const { spec, connector, operation } = this.#target
    await connector.prepare?.(activation.signal)
    if (operation.changes) {
      let isNew = false
      const what = { kind: 'mark', label: this.#label } as const
      await activation.step(`${this.#key}/start-${start}`, what, async () => (isNew = true))
      if (!isNew) return undefined
      await activation.recorded()
    }
    const seconds = spec.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS
    const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000))
    const signal = AbortSignal.any([activation.signal, timeout])
    try {
      signal.throwIfAborted()
      return await connector.call({
        operation,
        args,
        signal,
        payer: activation.payer,
        note: (text) => this.#note(text),
      })
    } catch (error) {
      if (!timeout.aborted || error instanceof Pause) throw error
      const effect = operation.changes ? ' It may still have had its effect.' : ''
      throw failure(`It gave no result within ${seconds} s, the tool's timeoutSeconds.${effect}`)
    }
  }

  /** The arguments that a person agreed to. An edit that does not fit is shown to them again. */
  async #approve(args: JsonObject, caution: string | undefined): Promise<JsonObject> {
    let output = JSON.stringify(args, null, 2)
    let warning = caution
    for (let isMending = false; ; isMending = true) {
      const question = [warning, `May it call ${this.#label}?`].filter(Boolean).join(' ')
      const wait = { kind: 'approval', question, output, tool: this.#label, caution: warning } as const
      const answer = await this.#activation.answerTo(`${this.#key}/approval-${++this.#asked}`, wait)
      if (answer.kind !== 'approve') {
        const reason = answer.kind === 'refuse' && answer.reason
        throw new Refusal('rejected', `A person refused the call of ${this.#label}${reason ? `: ${reason}` : '.'}`)
      }
      if (answer.edit === undefined && !isMending) return args
      output = answer.edit ?? output
      try {
        const edited = await this.#check(JSON.parse(output), false)
        this.#target.connector.screen?.(this.#target.operation, edited)
        return edited
      } catch (error) {
        if (!(error instanceof Refusal || error instanceof SyntaxError)) throw error
        warning = `The edit was not used. ${error instanceof Refusal ? error.message : 'It is not valid JSON.'}`
      }
    }
  }

  #check(given: unknown, fromWords: boolean): Promise<JsonObject> {
    return this.#activation.attempt(() => this.#checker.check(this.#target.operation, given, fromWords))
  }

  #note(text: string): void {
    this.#activation.record({ type: 'note', text: text.slice(0, 3000) })
  }
}

function bounded(parts: Part[], maxChars: number): Part[] {
  let total = 0
  const kept = parts.flatMap((part): Part | [] => {
    if (part.text === undefined) return part
    const room = maxChars - total
    total += part.text.length
    return room > 0 ? { ...part, text: part.text.slice(0, room).toWellFormed() } : []
  })
  return total > maxChars ? [...kept, { text: `The result was cut at ${maxChars} of ${total} characters.` }] : kept
}
