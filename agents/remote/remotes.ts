import type { Artifact, Json } from '../domain/a2a.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import type { CardReport } from '../domain/remote.ts'
import { hasEnded } from '../domain/task-state.ts'
import { type Agent, agentIn, agentName } from '../domain/team.ts'
import { untilAborted } from '../net/until-aborted.ts'
import type { Secrets } from '../store/secrets.ts'
import { type Activation, payerOf } from '../tasks/activation.ts'
import type { ActiveRun } from '../tasks/active-run.ts'
import type { TaskRecord } from '../tasks/task-table.ts'
import { Cards } from './cards.ts'
import { Directory } from './directory.ts'
import { pastedAddress } from './find-card.ts'
import { Http } from './http.ts'
import { Job, type JobHost } from './job.ts'
import { Line } from './line.ts'
import { Logbook, type LogbookParts } from './logbook.ts'
import { RemoteFault } from './remote-fault.ts'
import type { Reach } from './round.ts'
import { type Route, routesTo } from './routes.ts'

const CANCEL_MS = 5000

interface RemoteParts extends LogbookParts {
  secrets: Secrets
}

/** The agents of other programs: finding them, giving them tasks, and taking those back. */
export class Remotes {
  readonly directory: Directory
  readonly #parts: RemoteParts
  readonly #http = new Http()
  readonly #cards = new Cards(this.#http)
  readonly #jobs = new Map<string, Job>()
  readonly #cancels = new Set<Promise<void>>()

  constructor(parts: RemoteParts) {
    this.directory = new Directory(parts.store)
    this.#parts = parts
  }

  async inspect(url: string): Promise<CardReport> {
    return this.#cards.inspect(url, this.#parts.secrets.get(pastedAddress(url).href))
  }

  /** The agent's card if it comes quickly. One that is down or slow holds up nobody who only wants to describe it. */
  async glance({ url = '', tokenEnv }: Agent): Promise<CardReport | undefined> {
    return (await this.#cards.get(url, this.#parts.secrets.get(url, tokenEnv)).glance)?.report
  }

  /** Has the remote agent do the task, and gives its artifacts. */
  async call(activation: Activation, host: JobHost): Promise<Artifact[]> {
    const { agent, task, signal } = activation
    signal.throwIfAborted()
    const job = new Job(activation, new Logbook(this.#parts, task), host, () => this.#reach(agent, task, signal))
    this.#jobs.set(task.taskId, job)
    signal.addEventListener('abort', async () => {
      await job.quiet
      if (this.#jobs.get(task.taskId) === job) this.#jobs.delete(task.taskId)
    })
    return job.run().catch((error: unknown) => {
      // The cause may be a card that has changed since.
      if (error instanceof Refusal) this.#cards.forget(agent.url ?? '')
      throw error
    })
  }

  /** Call when a remote agent's task has ended on our side. If it may still be going on the other, it is canceled there. */
  cancel(run: ActiveRun, task: TaskRecord): void {
    const job = this.#jobs.get(task.taskId)
    const logbook = job?.logbook ?? new Logbook(this.#parts, task)
    if (!logbook.open) return
    const leaveRun = run.enter()
    const canceling = Promise.resolve(job?.quiet)
      .then(async () => {
        if (logbook.open) logbook.close(payerOf(run.loaded, task), await this.#sendCancel(run, task, logbook))
      })
      .catch((error: unknown) => void (this.#parts.store.failure.aborted || console.error(error)))
      .finally(() => {
        this.#cancels.delete(canceling)
        leaveRun()
      })
    this.#cancels.add(canceling)
  }

  async close(): Promise<void> {
    await Promise.all(this.#cancels)
    await this.#http.close()
  }

  /** Gives the cost report of the canceled task, if there is one. */
  async #sendCancel({ loaded }: ActiveRun, task: TaskRecord, { idsToCancel: ids }: Logbook): Promise<Json | undefined> {
    const agent = agentIn(loaded.team, task.agent)
    const signal = AbortSignal.timeout(CANCEL_MS)
    try {
      if (!ids?.taskId) throw new RemoteFault('dropped', 'It never named its task.')
      const { taskId } = ids
      const { routes, lineOn } = await this.#reach(agent, task, signal)
      const line = lineOn(routes[ids.route] ?? routes[0])
      const { status } = await line.ask({ name: 'cancel', taskId }, signal).catch(async (error: unknown) => {
        // It may have ended by itself just now.
        const update = await line.ask({ name: 'get', taskId }, signal).catch(() => undefined)
        if (update?.status && hasEnded(update.status.state)) return update
        throw error
      })
      return status?.cost
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      const text = `${agentName(task.agent, agent)} could not be told to stop, and may still be working. ${messageOf(error)}`
      this.#parts.journal.append(task, { type: 'note', text })
      return undefined
    }
  }

  async #reach(agent: Agent, task: TaskRecord, signal: AbortSignal): Promise<Reach> {
    const { secrets } = this.#parts
    const { url = '', tokenEnv, endpoint, dialect } = agent
    const finding = this.#cards.get(url, secrets.get(url, tokenEnv)).card
    const card = await untilAborted(finding, signal).catch((error: unknown) => {
      if (signal.aborted) throw new RemoteFault('unreached', 'Its card did not come in time.')
      // With both of these in the team file, an agent needs no card.
      if (endpoint && dialect) return undefined
      throw error
    })
    const lines = new Map<Route, Line>()
    const parts = { ...this.#parts, http: this.#http }
    return {
      routes: routesTo(card, agent),
      lineOn: (route) => {
        const line = lines.get(route) ?? new Line(parts, task, route, secrets.get(route.url.href, tokenEnv))
        lines.set(route, line)
        return line
      },
    }
  }
}
