import { type ChildProcess, spawn } from 'node:child_process'
import { Refusal } from '../domain/refusal.ts'
import type { SkillLaunch } from '../skills/warm-process.ts'
import type { Delta, FromModel, Job, Outcome, ToModel } from './model-protocol.ts'

/** llama.cpp cannot be interrupted while it loads or reads a prompt. */
const STOP_GRACE_MS = 2000

/** The process that holds one model. It holds the parent open only while it has a job. */
export class ModelChild {
  /** Resolves once the process has gone, and its memory with it. */
  readonly ended: Promise<void>
  readonly #child: ChildProcess
  #job: (PromiseWithResolvers<Outcome> & { onDelta(delta: Delta): void }) | undefined
  #isAlive = true

  constructor({ command, args, env }: SkillLaunch) {
    // In a group of its own, so that Ctrl-C cancels the run instead of looking like a crash.
    this.#child = spawn(command, args, {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    this.#child.on('message', (message: FromModel) => this.#hear(message))
    this.ended = new Promise((resolve) => {
      const end = (what: string) => {
        this.#isAlive = false
        this.#job?.reject(new Refusal('model-failed', `The built-in model ${what}`))
        resolve()
      }
      this.#child.on('error', (error) => end(`could not start: ${error.message}`))
      this.#child.on('close', (code, signal) => {
        const hint = 'It may have run out of memory, or its file may be damaged. Try again, or choose a smaller model.'
        end(`stopped unexpectedly (${signal ?? `exit code ${code}`}). ${hint}`)
      })
    })
  }

  get isAlive(): boolean {
    return this.#isAlive
  }

  /** Settles when the process is free again, which after an abort may take a moment. */
  async run(job: Job, signal: AbortSignal, onDelta: (delta: Delta) => void): Promise<Outcome> {
    let grace: NodeJS.Timeout | undefined
    const abort = () => {
      this.#send({ type: 'abort' })
      grace = setTimeout(() => this.kill(), STOP_GRACE_MS)
    }
    this.#job = { ...Promise.withResolvers<Outcome>(), onDelta }
    signal.addEventListener('abort', abort)
    this.#hold('ref')
    this.#send({ type: 'start', ...job })
    try {
      return await this.#job.promise
    } finally {
      this.#job = undefined
      signal.removeEventListener('abort', abort)
      clearTimeout(grace)
      if (this.#isAlive) this.#hold('unref')
    }
  }

  kill(): Promise<void> {
    this.#isAlive = false
    this.#hold('ref')
    this.#child.kill('SIGKILL')
    return this.ended
  }

  #hear(message: FromModel): void {
    if (message.type === 'delta') this.#job?.onDelta(message)
    else if (message.type === 'done') this.#job?.resolve(message)
    else this.#job?.reject(new Refusal(message.code, message.message))
  }

  #hold(how: 'ref' | 'unref'): void {
    this.#child[how]()
    this.#child.channel?.[how]()
  }

  #send(message: ToModel): void {
    // A failed send means that the process has gone, which its `close` event reports.
    if (this.#child.connected) this.#child.send(message, () => {})
  }
}
