import { join } from 'node:path'
import { Books } from './books.ts'
import { Builtin } from './builtin/builtin.ts'
import { Forks } from './forks/forks.ts'
import { Inbox } from './inbox.ts'
import { Ledger } from './ledger/ledger.ts'
import { Reports } from './ledger/reports.ts'
import { Meter } from './models/meter.ts'
import { resolveModel } from './models/resolve-model.ts'
import { Lender } from './pages/lender.ts'
import { Pages } from './pages/pages.ts'
import { Prices } from './prices/prices.ts'
import { Remotes } from './remote/remotes.ts'
import { RunFiles } from './run-files/run-files.ts'
import { Runs } from './runs.ts'
import { Callers } from './serving/callers.ts'
import { Reception } from './serving/reception.ts'
import { SkillRunner } from './skills/skill-runner.ts'
import { Files } from './store/files.ts'
import { Journal } from './store/journal.ts'
import { DATABASE } from './store/open-database.ts'
import { ProcessLock } from './store/process-lock.ts'
import { type Keychain, Secrets } from './store/secrets.ts'
import { SettingsTable } from './store/settings.ts'
import { Store } from './store/store.ts'
import { Exchange } from './tasks/exchange.ts'
import { Lifecycle } from './tasks/lifecycle.ts'
import { RunTable } from './tasks/run-table.ts'
import { TaskTable } from './tasks/task-table.ts'
import { TeamLibrary } from './teams/team-library.ts'
import { TeamVersions } from './teams/team-versions.ts'
import { Tools } from './tools/tools.ts'
import { Traces } from './traces/traces.ts'
import { Upkeep } from './upkeep/upkeep.ts'
import { Wire } from './wire/wire.ts'
import { WireIndex } from './wire/wire-index.ts'
import { work } from './work/work.ts'

export interface WorkbenchOptions {
  dataDir: string
  examplesDir: string
  /** How to start the process that runs `query` and `module` skills. */
  skillProcess: ConstructorParameters<typeof SkillRunner>[0]
  /** How to start the process of the built-in model. */
  modelProcess?: WorkbenchOptions['skillProcess']
  /** How to start the process that indexes the wire. */
  indexProcess?: WorkbenchOptions['skillProcess']
  env: NodeJS.ProcessEnv
  keychain?: Keychain
  /** The clock that decides which day and month spending falls in. */
  now?: () => number
}

/** The engine, put together: the one API that the window, the command line and the server all use. */
export class Workbench {
  readonly dataDir: string
  readonly store: Store
  readonly journal: Journal
  readonly settings: SettingsTable
  readonly secrets: Secrets
  readonly teams: TeamLibrary
  readonly models: Meter
  readonly prices: Prices
  readonly runs: Runs
  readonly forks: Forks
  readonly books: Books
  readonly callers: Callers
  readonly reception: Reception
  readonly remotes: Remotes
  readonly files: Files
  readonly tools: Tools
  readonly pages: Pages
  readonly builtin: Builtin
  readonly inbox: Inbox
  readonly traces: Traces
  readonly wire: Wire
  readonly wireIndex: WireIndex
  readonly runFiles: RunFiles
  readonly upkeep: Upkeep
  readonly #exchange: Exchange
  readonly #skills: SkillRunner
  readonly #lock: ProcessLock
  #closing: Promise<void> | undefined

  constructor({
    dataDir,
    examplesDir,
    skillProcess,
    modelProcess,
    indexProcess,
    env,
    keychain,
    now = Date.now,
  }: WorkbenchOptions) {
    const store = new Store(join(dataDir, DATABASE))
    const journal = new Journal(store)
    const settings = new SettingsTable(store)
    const ledger = new Ledger(store, journal, settings, now)
    const reports = new Reports(store)
    const tasks = new TaskTable(store)
    const runs = new RunTable(store)
    const lifecycle = new Lifecycle(store, journal, tasks, ledger)
    const lock = new ProcessLock(join(dataDir, 'locks'))
    const secrets = new Secrets(store, keychain, env)
    const builtin = new Builtin({ dataDir, launch: modelProcess })
    const prices = new Prices({ settings, dataDir, now, url: env.SWITCHBOARD_PRICES_URL || undefined })
    const meter = new Meter(ledger, secrets, builtin, prices)
    const skills = new SkillRunner(skillProcess)
    const teams = new TeamLibrary(store, join(dataDir, 'teams'), examplesDir)
    const versions = new TeamVersions(store, teams)
    const files = new Files(store)
    const callers = new Callers(store, ledger)
    const remotes = new Remotes({ store, journal, ledger, secrets })
    const tools = new Tools({ store, journal, ledger, secrets, files, skills, env })
    const records = { store, journal, settings, files, ledger, reports, tasks, runs, teams, versions, callers }
    const lender = new Lender(meter, ({ run, task }) => resolveModel(run.loaded, task.agent, settings))
    const pages: Pages = new Pages({ journal, files, lender, wake: (task) => exchange.wake(task) })
    const parts = { ...records, pages, lifecycle, lock, meter, skills, tools, remotes }
    const exchange: Exchange = new Exchange(parts, (activation) => work(parts, activation))

    this.dataDir = dataDir
    this.store = store
    this.journal = journal
    this.settings = settings
    this.secrets = secrets
    this.teams = teams
    this.models = meter
    this.prices = prices
    this.runs = new Runs({ ...parts, exchange })
    this.forks = new Forks({ ...parts, exchange })
    this.books = new Books(parts)
    this.callers = callers
    this.reception = new Reception({ ...parts, exchange })
    this.remotes = remotes
    this.files = files
    this.tools = tools
    this.pages = pages
    this.builtin = builtin
    this.inbox = new Inbox(parts)
    this.traces = new Traces({ ...parts, secrets, env })
    this.wireIndex = new WireIndex(store, dataDir, indexProcess)
    this.wire = new Wire(store, this.wireIndex)
    this.runFiles = new RunFiles({ ...parts, secrets, env })
    this.upkeep = new Upkeep({ ...parts, dataDir, wireIndex: this.wireIndex })
    this.#exchange = exchange
    this.#skills = skills
    this.#lock = lock
  }

  /** Whether a run is working in this process. */
  get busy(): boolean {
    return this.#exchange.busy
  }

  /** Runs that are still working are left interrupted, with their calls settled, ready to be resumed. */
  close(): Promise<void> {
    this.#closing ??= this.#shutDown()
    return this.#closing
  }

  async #shutDown(): Promise<void> {
    await this.reception.courier.stop()
    // Work is dropped at once, so it is left interrupted and does not fail with its pages.
    await Promise.all([this.#exchange.close(), this.pages.close()])
    await this.traces.close()
    await Promise.all([this.remotes.close(), this.tools.close(), this.builtin.close(), this.wireIndex.stop()])
    this.#skills.close()
    await this.models.close()
    this.journal.close()
    this.store.close()
    this.#lock.release()
  }
}
