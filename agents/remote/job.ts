import { type Artifact, type Part, readableText, textOf } from '../domain/a2a.ts'
import { Pause, Refusal } from '../domain/refusal.ts'
import { addressOf } from '../domain/remote.ts'
import { hasEnded } from '../domain/task-state.ts'
import { agentName } from '../domain/team.ts'
import { type Activation, Ending } from '../tasks/activation.ts'
import { Follower } from './follower.ts'
import { clip } from './foreign-json.ts'
import type { Logbook } from './logbook.ts'
import { type Emit, Mirror, type Rest } from './mirror.ts'
import { isFault } from './remote-fault.ts'
import { playRound, type Reach } from './round.ts'

const STATUS_CHARS = 20_000
const GO_ON = 'The credential has been given. Please go on.'

/** What a job needs of the work around it. */
export interface JobHost {
  /** What to send, with the bytes of its files. */
  parts: Part[]
  emit: Emit
  /** Takes over artifacts that were made before the task last woke. */
  adopt(artifacts: Artifact[]): void
  ask(key: string, question: string): Promise<string>
}

/** A task of a remote agent: rounds of one message each, with a question or a credential between them. It replays. */
export class Job {
  readonly logbook: Logbook
  /** Settles once the request that is under way, if any, has ended. */
  quiet: Promise<unknown> = Promise.resolve()
  readonly #activation: Activation
  readonly #host: JobHost
  readonly #reach: () => Promise<Reach>
  readonly #name: string

  constructor(activation: Activation, logbook: Logbook, host: JobHost, reach: () => Promise<Reach>) {
    this.logbook = logbook
    this.#activation = activation
    this.#host = host
    this.#reach = reach
    this.#name = agentName(activation.task.agent, activation.agent)
  }

  async run(): Promise<Artifact[]> {
    let { parts } = this.#host
    let rest: Rest | undefined
    for (let number = 1; ; number++) {
      const key = `remote/${number}`
      const replayed = this.logbook.get<Rest>(key)
      if (replayed && !this.logbook.get(`remote/${number + 1}`)) this.#host.adopt(replayed.artifacts)
      rest = replayed ?? (await this.#round(key, parts, rest))
      const { state } = rest.status
      const said = clip(readableText(rest.status.parts), STATUS_CHARS)
      if (state === 'completed') return rest.artifacts
      if (hasEnded(state)) throw new Ending(state, said || 'The remote agent gave no reason.')
      if (state === 'auth-required') await this.#awaitCredential(key, said)
      const question = said || `${this.#name} needs more input, and does not say what.`
      parts = [{ text: state === 'auth-required' ? GO_ON : await this.#host.ask(`${key}/answer`, question) }]
    }
  }

  async #round(roundKey: string, parts: Part[], before: Rest | undefined): Promise<Rest> {
    const { logbook } = this
    for (let number = 1; ; number++) {
      const key = `${roundKey}/try-${number}`
      if (logbook.get(`${key}/sent/void`)) continue
      if (!logbook.get(`${key}/lost`)) {
        const rest = await this.#activation.attempt(() => {
          const playing = this.#play(roundKey, key, parts, before)
          this.quiet = playing.catch(() => {})
          return playing
        })
        if (rest) return rest
        this.#activation.signal.throwIfAborted()
        logbook.set(`${key}/lost`, true)
      }
      const answer = await this.#host.ask(
        `${key}/again`,
        `A message was sent to ${this.#name}, but the connection ended before it replied, so it may be working on it. ` +
          'Send it again? Answer "yes" to risk doing the job twice; anything else gives it up.',
      )
      if (!/^\s*(y|yes)[\s.!]*$/i.test(answer)) {
        throw new Refusal(
          'remote-failed',
          'The connection ended before the remote agent replied, and the message was not sent again.',
        )
      }
    }
  }

  async #play(roundKey: string, key: string, parts: Part[], before: Rest | undefined): Promise<Rest | undefined> {
    const { logbook } = this
    const activation = this.#activation
    const mirror = new Mirror(before?.artifacts ?? [], this.#host.emit)
    const follower = new Follower(mirror, activation.signal, ({ parts, stamp }) => {
      const note = `${this.#name} waits for its own owner. ${clip(textOf(parts), 300)}`
      if (!activation.signal.aborted) activation.note(`remote/owner/${stamp}`, note.trim())
    })
    let origin = addressOf(activation.agent.url ?? '')?.origin ?? ''
    try {
      const reach = await this.#reach()
      origin = reach.routes[0].url.origin
      const status = await playRound({ activation, logbook, follower, reach, key, parts, answering: before?.status })
      if (!status) return undefined
      const rest = mirror.rest(status, follower.aside)
      // An ending is kept only if the task may pause after it. Else the task's own row has it, in the same commit.
      const { approve, then } = activation.agent
      if (status.state !== 'completed' || approve || then.length > 0) logbook.set(roundKey, rest)
      if (hasEnded(status.state)) logbook.close(activation.payer, status.cost)
      return rest
    } catch (error) {
      if (isFault(error, 'unauthenticated')) throw this.#pause(origin, error.message)
      throw error
    }
  }

  /** Waits once: to be woken is the sign that the user has done what was asked. */
  #awaitCredential(key: string, said: string): Promise<void> {
    return this.#activation.attempt(async () => {
      if (this.logbook.get(`${key}/asked`)) return
      this.logbook.set(`${key}/asked`, true)
      throw this.#pause(this.logbook.ids?.origin ?? '', said && `It says: ${said}`)
    })
  }

  #pause(origin: string, why: string): Pause {
    const { tokenEnv } = this.#activation.agent
    const how = tokenEnv
      ? `Set ${tokenEnv}, or unset it and enter the token`
      : 'Enter a token, or give the agent a tokenEnv'
    const question = [`${this.#name} needs a credential for ${origin}.`, `${how}, then resume.`, why].join(' ').trim()
    return new Pause({ kind: 'credential', question, origin })
  }
}
