import { Refusal } from '../../agents/domain/refusal.ts'
import type { ServingOptions, ServingStatus } from '../../agents/domain/serving.ts'
import { resumeCalls } from '../../agents/serving/resume-calls.ts'
import type { Workbench } from '../../agents/workbench.ts'
import type { A2aOptions, A2aPart } from './a2a/a2a-part.ts'
import type { RunningServer } from './start-server.ts'

const LOOPBACK = '127.0.0.1'

type ServingRequest = ServingOptions & A2aOptions

/** Whether a team is served over A2A, and where. It is off at first. */
export class Serving {
  readonly #workbench: Workbench
  #on: { now: NonNullable<ServingStatus['now']>; request: ServingRequest; stop(): Promise<void> } | undefined
  #shared: RunningServer | undefined
  #fixed = false
  #switching: Promise<unknown> = Promise.resolve()

  constructor(workbench: Workbench) {
    this.#workbench = workbench
  }

  status(): ServingStatus {
    const { port, grpcPort, allowOrigins } = this.#on?.request ?? this.#workbench.settings.get().serving
    return { now: this.#on?.now ?? null, options: { port, grpcPort, allowOrigins }, fixed: this.#fixed }
  }

  /** The browser view's server. The switch uses it where it is asked for that port, which would else be in use. */
  share(server: RunningServer): void {
    this.#shared = server
  }

  /** Serves on this server until `close`, whatever the window asks. */
  async fix(server: RunningServer, request: Omit<ServingRequest, 'port'>): Promise<void> {
    this.#fixed = true
    await this.#begin({ ...request, port: server.port }, server)
  }

  /** Serves on loopback, in place of whichever team was served. If that fails, the earlier one is served again. */
  start({ path, port, grpcPort, allowOrigins }: ServingOptions & { path: string }): Promise<ServingStatus> {
    return this.#switch(async () => {
      const before = this.#on?.request
      this.#workbench.teams.load(path)
      await this.#end()
      try {
        await this.#begin({ path, port, grpcPort, allowOrigins })
      } catch (error) {
        if (before) await this.#begin(before)
        throw error
      }
      this.#workbench.settings.set({ serving: { port, grpcPort, allowOrigins } })
    })
  }

  stop(): Promise<ServingStatus> {
    return this.#switch(() => this.#end())
  }

  async close(): Promise<void> {
    await this.#switching
    await this.#end()
  }

  /** One change at a time, so that a double click leaves no server behind. */
  #switch(change: () => Promise<void>): Promise<ServingStatus> {
    const done = this.#switching.then(async () => {
      if (this.#fixed) throw new Refusal('conflict', 'This server was started from the command line. Stop it there.')
      await change()
      return this.status()
    })
    this.#switching = done.catch(() => {})
    return done
  }

  async #begin(request: ServingRequest, given?: RunningServer): Promise<void> {
    const [{ a2aPart }, { startServer }] = await Promise.all([import('./a2a/a2a-part.ts'), import('./start-server.ts')])
    const { path, port, grpcPort } = request
    const lent = given ?? (this.#shared?.port === port ? this.#shared : undefined)
    const server = lent ?? (await startServer({ host: LOOPBACK, port, parts: [] }))
    let part: A2aPart | undefined
    const stopped = new AbortController()
    const stop = async () => {
      stopped.abort()
      if (part) server.parts.delete(part)
      await part?.close()
      if (!lent) await server.close()
    }
    try {
      part = a2aPart(this.#workbench, request)
      const grpcAddress = grpcPort === undefined ? undefined : await part.listenGrpc(server.host, grpcPort, server.port)
      server.parts.add(part)
      resumeCalls(this.#workbench, this.#workbench.teams.load(path), 'at-once', stopped.signal)
      this.#on = { now: { path, url: server.url, grpcAddress }, request, stop }
    } catch (error) {
      await stop()
      throw error
    }
  }

  async #end(): Promise<void> {
    const on = this.#on
    this.#on = undefined
    await on?.stop()
  }
}
