import { type Artifact, dataOf } from '../domain/a2a.ts'
import type { Channel } from '../domain/channel.ts'
import type { JournalEvent } from '../domain/events.ts'
import { AGENT_TOOL, type PageStatus } from '../domain/page.ts'
import { suggest } from '../domain/problems.ts'
import { Refusal } from '../domain/refusal.ts'
import { hasEnded } from '../domain/task-state.ts'
import { agentIn, agentName } from '../domain/team.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import { untilAborted } from '../net/until-aborted.ts'
import { objectIn } from '../remote/foreign-json.ts'
import type { Files } from '../store/files.ts'
import type { Journal } from '../store/journal.ts'
import type { Activation } from '../tasks/activation.ts'
import type { TaskRecord } from '../tasks/task-table.ts'
import { pageAddress } from '../teams/consent-items.ts'
import { ArgumentChecker } from '../tools/arguments.ts'
import { failure } from '../tools/operation.ts'
import type { Output } from '../work/output.ts'
import { Conversation } from './conversation.ts'
import type { Lender } from './lender.ts'
import { type Offering, offeringOf, statusOf, usableTools } from './offering.ts'
import { OpenPage } from './open-page.ts'
import type { PageHost } from './page-link.ts'
import { PageTask } from './page-task.ts'
import { asArguments, callTool } from './page-tools.ts'
import { PageWire } from './page-wire.ts'

interface Parts {
  journal: Journal
  files: Files
  lender: Lender
  /** Sets a paused task working. */
  wake(task: TaskRecord): void
}

/** `work` runs each time that the task wakes. */
type Job = { task: PageTask; work(output: Output): Promise<Artifact[]> }

/** The web pages that are agents. It is given only teams that the user has agreed to. */
export class Pages {
  /** Set by the desktop app. */
  host: PageHost | undefined
  readonly #parts: Parts
  readonly #checker = new ArgumentChecker({ patterns: false })
  /** The latest page of each agent, and the runs whose tasks it cut short by going. */
  readonly #pages = new Map<string, { page: OpenPage; cutRuns: Set<string> }>()
  readonly #jobs = new Map<string, Job>()
  #stopListening: (() => void) | undefined
  #isClosed = false

  constructor(parts: Parts) {
    this.#parts = parts
  }

  status(loaded: LoadedTeam, agent: string): PageStatus {
    const page = this.#pages.get(keyOf(loaded, agent))?.page
    return statusOf(page?.address === addressOf(loaded, agent) ? page : undefined, agentIn(loaded.team, agent))
  }

  async show(loaded: LoadedTeam, agent: string): Promise<void> {
    const page = this.#open(loaded, agent)
    await untilAborted(page.ready, page.signal)
    page.askForCard()
    page.show()
  }

  closePage(loaded: LoadedTeam, agent: string): void {
    this.#pages.get(keyOf(loaded, agent))?.page.close('The page was closed.')
  }

  async offering(activation: Activation, agent: string): Promise<Offering> {
    const page = await this.#reach(activation, agent, activation.task.agent)
    return offeringOf(page, activation.agentOf(agent))
  }

  work(activation: Activation, channel: Channel, output: Output): Promise<Artifact[]> {
    const { taskId, agent } = activation.task
    return activation.step('page/done', { kind: 'mark', label: agent }, async () => {
      const { task, work } = this.#jobs.get(taskId) ?? (await this.#begin(activation, channel))
      task.activation = activation
      task.page.signal.throwIfAborted()
      const artifacts = await untilAborted(work(output), task.page.signal)
      this.#jobs.delete(taskId)
      return artifacts
    })
  }

  close(): void {
    this.#isClosed = true
    this.#stopListening?.()
    this.#jobs.clear()
    for (const { page } of this.#pages.values()) page.close('Switchboard is closing.')
  }

  async #begin(activation: Activation, channel: Channel): Promise<Job> {
    const { journal } = this.#parts
    const { taskId, agent, senders } = activation.task
    this.#requireHost()
    let isNew = false
    await activation.step('page/begun', { kind: 'mark', label: agent }, async () => (isNew = true))
    if (!isNew) {
      throw new Refusal('remote-failed', 'The page was closed when Switchboard quit. It may have done part of the job.')
    }
    const page = await activation.attempt(() => this.#reach(activation, agent, senders[0]))
    activation.signal.throwIfAborted()
    const task = new PageTask(page, new PageWire(journal, activation.task, senders[0], agent), activation)
    const job = { task, work: this.#choose(task, channel) }
    this.#jobs.set(taskId, job)
    this.#stopListening ??= journal.subscribe('', (event) => this.#recallIfEnded(event))
    return job
  }

  #choose(task: PageTask, channel: Channel): Job['work'] {
    const { page, activation } = task
    const { parts } = activation.task.message
    const { skill, input = {} } = objectIn(dataOf(parts))
    const tools = usableTools(page, activation.agent)
    const wanted = tools.find(({ name }) => name === (typeof skill === 'string' ? skill : AGENT_TOOL))
    if (typeof skill === 'string' && !wanted) {
      const names = tools.map(({ name }) => name)
      throw failure(`The page has no tool "${skill}" now, or it is off. ${suggest(skill, names)}`)
    }
    if (wanted && (typeof skill === 'string' || channel === 'agent-tool' || !page.card)) {
      const args = typeof skill === 'string' ? input : asArguments(wanted, parts)
      return async (output) => output.finish(await callTool(task, this.#checker, wanted, args))
    }
    if (!page.card) {
      const remedy = tools.length > 0 ? 'Connect an agent to it, to use its tools.' : 'It offers no tools either.'
      throw new Refusal('unsupported', `The page has no agent of its own: no A2A card, and no ${AGENT_TOOL}. ${remedy}`)
    }
    const conversation = new Conversation(task, this.#parts.files)
    return (output) => conversation.run(output)
  }

  async #reach(activation: Activation, agent: string, asker: string): Promise<OpenPage> {
    const { run, task, signal } = activation
    const last = this.#pages.get(keyOf(run.loaded, agent))
    // Someone who closes a page to stop its work does not want the same run to open it again.
    if (last?.cutRuns.has(task.runId)) last.page.signal.throwIfAborted()
    const page = this.#open(run.loaded, agent)
    await untilAborted(page.ready, AbortSignal.any([signal, page.signal]))
    page.askForCard()
    if (page.greeting) {
      const wire = new PageWire(this.#parts.journal, task, asker, agent)
      wire.envelope(page.greeting.reply, {
        kind: 'reply',
        method: 'card',
        requestSeq: wire.request(page.greeting.request),
      })
      page.greeting = undefined
    }
    return page
  }

  #open(loaded: LoadedTeam, agent: string): OpenPage {
    const host = this.#requireHost()
    const address = addressOf(loaded, agent)
    const known = this.#pages.get(keyOf(loaded, agent))?.page
    if (known?.address === address && !known.signal.aborted) return known
    known?.close('The agent was given another page.')
    const target = { teamId: loaded.id, agent, title: agentName(agent, loaded.team.agents[agent]), address }
    const cutRuns = new Set<string>()
    const tasks = () => [...this.#jobs.values()].flatMap(({ task }) => (task.page === page ? task : []))
    const page: OpenPage = new OpenPage(host, target, {
      onThink: (thinkId, request) =>
        void this.#parts.lender.think(page, tasks(), thinkId, request).catch(console.error),
      onGone: () => {
        for (const { activation } of tasks()) {
          cutRuns.add(activation.task.runId)
          // One that is working hears of it by itself.
          if (activation.signal.aborted) this.#parts.wake(activation.task)
        }
      },
    })
    this.#pages.set(keyOf(loaded, agent), { page, cutRuns })
    return page
  }

  #requireHost(): PageHost {
    if (this.host && !this.#isClosed) return this.host
    throw new Refusal('unsupported', 'A web page can be an agent only in the desktop app. Run this team there.')
  }

  /** However a task ends here, paused or working, it must not go on in the page. */
  #recallIfEnded({ taskId, fact }: JournalEvent): void {
    if (fact.type !== 'task-state' || !hasEnded(fact.state)) return
    const task = this.#jobs.get(taskId)?.task
    this.#jobs.delete(taskId)
    if (task && !task.page.signal.aborted) task.recall?.()
  }
}

const keyOf = ({ path }: LoadedTeam, agent: string) => `${agent} ${path}`

function addressOf({ team, path }: LoadedTeam, agent: string): string {
  const { page } = agentIn(team, agent)
  if (page) return pageAddress(page, path)
  throw new Refusal('bad-input', `"${agent}" is not a web page.`)
}
