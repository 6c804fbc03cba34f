import { type ChildProcess, spawn } from 'node:child_process'
import { Refusal } from '../domain/refusal.ts'
import { Backlog } from './backlog.ts'
import type { SkillCall } from './skill-call.ts'
import { type FromProcess, fileStamp, type ToProcess } from './skill-protocol.ts'
import { MAX_MEMORY_BYTES } from './watchdog.ts'

/** How to start skill-process.ts. `env` is added to this process's own. */
export interface SkillLaunch {
  command: string
  args: string[]
  env?: Record<string, string>
}

const IDLE_MS = 60_000
const DROP_GRACE_MS = 2000
const HAS_GROUPS = process.platform !== 'win32'

/** One skill's child process, kept between calls. It holds the parent open only while it has a call. */
export class WarmProcess {
  readonly #child: ChildProcess
  readonly #onEnd: () => void
  readonly #calls = new Map<number, SkillCall>()
  /** Calls that were told to stop and have not yet said that they did. */
  readonly #drops = new Map<number, PromiseWithResolvers<void> & { timer: NodeJS.Timeout }>()
  readonly #stamps = new Map<string, string>()
  #lastCall = 0
  #idle?: NodeJS.Timeout
  #isReady = false
  #isRetired = false
  #hasEnded = false

  constructor({ command, args, env }: SkillLaunch, dir: string, onEnd: () => void) {
    this.#onEnd = onEnd
    // What a module prints goes to standard error: standard output may be the command line's JSON.
    // A process group of its own lets one signal end whatever the module started, too.
    this.#child = spawn(command, args, {
      env: { ...process.env, ...env, SWITCHBOARD_SKILL_DIR: dir, SWITCHBOARD_SKILL_PARENT: String(process.pid) },
      stdio: ['ignore', 2, 2, 'ipc'],
      detached: HAS_GROUPS,
      windowsHide: true,
    })
    // A module's limits on output bound what can wait here.
    const backlog = new Backlog()
    this.#child.on('message', (message: FromProcess | null) => message && backlog.add(() => this.#hear(message)))
    this.#child.on('error', (error) => this.kill(`could not start: ${error.message}`))
    this.#child.on('close', (code, signal) => {
      const hint = signal
        ? `It may have run out of memory: a skill has ${MAX_MEMORY_BYTES / 1e9} GB.`
        : 'Return or throw instead of calling process.exit.'
      backlog.add(() => this.kill(`ended its process (${signal ?? `exit code ${code}`}) before it finished. ${hint}`))
    })
  }

  /** Whether it should take another call: it is sound, and no file that it loaded has changed. */
  isFit(): boolean {
    return !this.#isRetired && [...this.#stamps].every(([file, stamp]) => fileStamp(file) === stamp)
  }

  async dropsSettled(): Promise<void> {
    for (const { promise, timer } of this.#drops.values()) {
      timer.ref()
      await promise
    }
  }

  start(call: SkillCall): void {
    const id = ++this.#lastCall
    this.#calls.set(id, call)
    call.connect({
      reply: (reply) => this.#send({ type: 'reply', call: id, ...reply }),
      hangUp: (reason) => {
        this.#calls.delete(id)
        // Neither SQLite nor a parser can be interrupted from outside.
        if (reason === 'timed-out' || (reason === 'abandoned' && call.order.work.kind !== 'module'))
          this.#isRetired = true
        if (reason !== 'finished') this.#drop(id)
        this.#review()
      },
    })
    this.#send({ type: 'start', call: id, work: call.order.work })
    if (this.#isReady) call.timeSilence()
    this.#review()
  }

  /** Ends it once the calls that it has are over. */
  retire(): void {
    this.#isRetired = true
    this.#review()
  }

  /** `what` completes "The skill …" for any call that is cut short. */
  kill(what = 'was stopped'): void {
    if (this.#hasEnded) return
    this.#hasEnded = true
    clearTimeout(this.#idle)
    const { pid } = this.#child
    try {
      if (pid) process.kill(HAS_GROUPS ? -pid : pid, 'SIGKILL')
    } catch {
      // It had already gone.
    }
    this.#onEnd()
    for (const id of this.#drops.keys()) this.#dropped(id)
    for (const call of this.#calls.values()) {
      const message = `The skill "${call.order.skillId}" ${what}`.replace(/[^.!?]$/, '$&.')
      call.fail(new Refusal('skill-failed', message), 'finished')
    }
  }

  #hear(message: FromProcess): void {
    if (message.type === 'ready') {
      // Starting Node is not the skill's time.
      this.#isReady = true
      for (const call of this.#calls.values()) call.timeSilence()
    } else if (message.type === 'loaded') this.#stamps.set(message.file, message.stamp)
    else if (message.type === 'spent') this.retire()
    else if (message.type === 'crashed') this.kill(`failed: ${message.message}`)
    else if (message.type === 'dropped') this.#dropped(message.call)
    else this.#calls.get(message.call)?.hear(message)
  }

  #drop(id: number): void {
    this.#send({ type: 'abort', call: id })
    const timer = setTimeout(() => {
      this.retire()
      this.#dropped(id)
    }, DROP_GRACE_MS).unref()
    this.#drops.set(id, { ...Promise.withResolvers<void>(), timer })
  }

  #dropped(id: number): void {
    const drop = this.#drops.get(id)
    clearTimeout(drop?.timer)
    drop?.resolve()
    this.#drops.delete(id)
  }

  #review(): void {
    if (this.#hasEnded) return
    clearTimeout(this.#idle)
    const hold = this.#calls.size > 0 ? 'ref' : 'unref'
    this.#child[hold]()
    this.#child.channel?.[hold]()
    if (this.#calls.size > 0) return
    if (this.#isRetired) this.kill()
    else this.#idle = setTimeout(() => this.kill(), IDLE_MS).unref()
  }

  #send(message: ToProcess): void {
    // A failed send means that the process has gone, which its `close` event reports.
    if (this.#child.connected) this.#child.send(message, () => {})
  }
}
