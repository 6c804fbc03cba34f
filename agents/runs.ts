import { randomUUID } from 'node:crypto'
import { lookup } from 'mime-types'
import type { Message } from './domain/a2a.ts'
import type { ChannelChoice } from './domain/channel.ts'
import type { JournalEvent } from './domain/events.ts'
import { type FileRef, filePart } from './domain/files.ts'
import type { ModelSpec } from './domain/model-spec.ts'
import { Refusal } from './domain/refusal.ts'
import type { RunListing } from './domain/reports.ts'
import { EMPTY_RUN, reduceRun } from './domain/run-reducer.ts'
import type { RunView } from './domain/run-view.ts'
import type { Answer, Wait } from './domain/task-state.ts'
import { agentIn, type Connection, entryOf, teamSchema, USER } from './domain/team.ts'
import type { LoadedTeam } from './domain/team-file.ts'
import type { Reports } from './ledger/reports.ts'
import { resolveModel } from './models/resolve-model.ts'
import type { Files } from './store/files.ts'
import type { Journal } from './store/journal.ts'
import type { SettingsTable } from './store/settings.ts'
import type { Store } from './store/store.ts'
import type { Exchange } from './tasks/exchange.ts'
import type { RunQuery, RunRecord, RunTable } from './tasks/run-table.ts'
import type { TaskTable } from './tasks/task-table.ts'
import type { TeamVersions } from './teams/team-versions.ts'

const MAX_PROMPT_CHARS = 4 * 2 ** 20

interface Parts {
  store: Store
  journal: Journal
  files: Files
  exchange: Exchange
  runs: RunTable
  tasks: TaskTable
  reports: Reports
  settings: SettingsTable
  versions: TeamVersions
}

interface StartOptions {
  prompt: string
  files?: FileRef[]
  agent?: string
  /** The agent gets none of its connections, and its pipeline does not follow. */
  alone?: boolean
  choice?: ChannelChoice
  contextId?: string
  capNano?: number
}

/** Runs, as their owner starts, steers and reads them. A promise resolves once what it did is on record. */
export class Runs {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  async start(
    loaded: LoadedTeam,
    { prompt, files = [], alone, choice, agent = entryOf(loaded.team) ?? '', contextId, capNano }: StartOptions,
  ) {
    if (!prompt.trim()) throw new Refusal('bad-input', 'The prompt is empty. Say what the team should do.')
    if (prompt.length > MAX_PROMPT_CHARS)
      throw new Refusal('bad-input', 'The prompt is longer than 4 million characters.')
    const message = {
      messageId: randomUUID(),
      role: 'ROLE_USER' as const,
      parts: [{ text: prompt }, ...files.map(filePart)],
      contextId,
    }
    return this.send(alone ? withoutEdges(loaded, agent) : choice ? withChannel(loaded, agent, choice) : loaded, {
      agent,
      message,
      capNano,
    })
  }

  /** Stores a file for a prompt. Its type goes by its name. */
  attach(name: string, bytes: Buffer): FileRef {
    return this.#parts.files.add(bytes, name, lookup(name) || 'application/octet-stream')
  }

  /** Starts a run with any message. Returns the run's id. */
  async send(loaded: LoadedTeam, { agent, message, capNano }: { agent: string; message: Message; capNano?: number }) {
    this.#requireModels(loaded, agent)
    const { runId } = this.#parts.exchange.start({
      loaded,
      agent,
      message: { ...message, parts: this.#parts.files.intern(message.parts) },
      caller: USER,
      capNano,
    })
    await this.#parts.store.committed()
    return runId
  }

  /** Returns the task's run. */
  async answer(taskId: string, answer: Answer): Promise<string> {
    const runId = this.#parts.exchange.answer(taskId, answer)
    await this.#parts.store.committed()
    return runId
  }

  waitOf(taskId: string): Wait | null {
    return this.#parts.tasks.get(taskId).wait
  }

  async stop(runId: string): Promise<void> {
    this.#parts.exchange.cancel(this.#own(runId).rootTaskId)
    await this.#parts.store.committed()
  }

  async resume(runId: string, capNano?: number): Promise<void> {
    this.#parts.exchange.resume(this.#own(runId).runId, capNano)
    await this.#parts.store.committed()
  }

  /** The run once nothing in it is working. One who has followed it gives `known`, so that only the rest is read. */
  async settled(runId: string, known = () => EMPTY_RUN): Promise<RunView> {
    await this.#parts.exchange.settled(runId)
    const before = known()
    return reduceRun(before, this.events(runId, before.cursor))
  }

  view(runId: string): RunView {
    return reduceRun(EMPTY_RUN, this.events(runId))
  }

  /** For a run that is to be carried on in some way, which an imported one cannot be. */
  ownView(runId: string): RunView {
    return this.view(this.#own(runId).runId)
  }

  events(runId: string, afterSeq = 0): Iterable<JournalEvent> {
    return this.#parts.journal.events(this.#parts.runs.get(runId).runId, afterSeq)
  }

  teamOf(runId: string): LoadedTeam {
    return this.#parts.versions.load(this.#parts.runs.get(runId).teamHash)
  }

  list(query: RunQuery): RunListing[] {
    return this.#parts.runs.list(query).map(({ teamHash, rootTaskId, owner, workedMs, capNano, ...run }) => {
      const { costNano, basis } = this.#parts.reports.runSpend(run.runId)
      return { ...run, costNano, basis }
    })
  }

  /** A test call costs money like any other, so it is a run like any other: of a team of one. */
  async testModel(model: ModelSpec): Promise<RunView> {
    const agents = { tester: { model: 'tested', maxOutputTokens: 1024 } }
    const limits = { seconds: 120, turns: 2 }
    const team = teamSchema.parse({ switchboard: 1, name: 'Model test', models: { tested: model }, agents, limits })
    const prompt = 'This is a test of the connection. Reply with the one word: ready'
    return this.settled(await this.start({ id: 'model-test', path: '', team }, { prompt }))
  }

  #own(runId: string): RunRecord {
    const run = this.#parts.runs.get(runId)
    if (run.importedAt === null) return run
    throw new Refusal('bad-input', `Run ${runId} came in a file from another Switchboard, and can only be looked at.`)
  }

  /** Refuses before anything is spent where an agent that only a model can drive has none. */
  #requireModels(loaded: LoadedTeam, first: string): void {
    const reached = new Set([first])
    for (const id of reached) {
      const agent = agentIn(loaded.team, id)
      if (agent.skills.length === 0 && !agent.url && !agent.page) resolveModel(loaded, id, this.#parts.settings)
      for (const { to } of [...agent.connections, ...agent.then]) reached.add(to)
    }
  }
}

function withoutEdges(loaded: LoadedTeam, id: string): LoadedTeam {
  const agent = { ...agentIn(loaded.team, id), connections: [], then: [] }
  return { ...loaded, team: { ...loaded.team, agents: { [id]: agent } } }
}

function withChannel(loaded: LoadedTeam, first: string, { channel, edge }: ChannelChoice): LoadedTeam {
  const id = edge?.from ?? first
  const agent = agentIn(loaded.team, id)
  const isChosen = ({ to }: Connection) => (!edge || to === edge.to) && !agentIn(loaded.team, to).url
  if (!agent.connections.some(isChosen)) {
    throw new Refusal(
      'bad-input',
      `${id} has no such connection to a local agent or a page, so there is no channel to choose.`,
    )
  }
  const connections = agent.connections.map((each) => (isChosen(each) ? { ...each, channel } : each))
  return { ...loaded, team: { ...loaded.team, agents: { ...loaded.team.agents, [id]: { ...agent, connections } } } }
}
