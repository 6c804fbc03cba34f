import { implement, ORPCError } from '@orpc/server'
import type { JournalEvent } from '../../agents/domain/events.ts'
import { Refusal } from '../../agents/domain/refusal.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import type { TeamFile } from '../../agents/domain/team-file.ts'
import type { Workbench } from '../../agents/workbench.ts'
import { builtinRouter } from './builtin-router.ts'
import { contract } from './contract.ts'
import { directoryRouter } from './directory-router.ts'
import { batches } from './feed.ts'
import type { Host } from './host.ts'
import { inboxRouter } from './inbox-router.ts'
import { ledgerRouter } from './ledger-router.ts'
import { modelsRouter } from './models-router.ts'
import { pagesRouter } from './pages-router.ts'
import { pricesRouter } from './prices-router.ts'
import { runFilesRouter } from './run-files-router.ts'
import { servingRouter } from './serving-router.ts'
import { toolsRouter } from './tools-router.ts'
import { tracesRouter } from './traces-router.ts'
import { upkeepRouter } from './upkeep-router.ts'
import { wireRouter } from './wire-router.ts'

/** Half a frame, so that a batch seldom misses the window's next one. */
const BATCH_MS = 8
const CHANGES_MS = 200

/** Answers the window's calls from the workbench. */
export function createRouter(workbench: Workbench, host: Host) {
  const { callers, teams, runs, forks, books, secrets, settings, journal, store } = workbench
  const localListeners = new Set<() => void>()
  const changed = () => {
    for (const listener of localListeners) listener()
  }
  let startPath = host.startPath

  const os = implement(contract).use(async ({ next }) => {
    try {
      const result = await next()
      // Record, then tell. After a storage fault nothing is written, and what is stored can still be read.
      if (!store.failure.aborted) await store.committed()
      return result
    } catch (error) {
      if (error instanceof Refusal) throw new ORPCError(error.code, { message: error.message, status: 400 })
      // A window that is closing may still ask things of a workbench that has closed.
      if (!(error instanceof ORPCError) && store.isOpen) console.error(error)
      throw error
    }
  })

  return os.router({
    app: {
      info: os.app.info.handler(() => {
        const [latest] = teams.list()
        const path = startPath ?? latest?.path ?? ''
        return { host: host.kind, dataDir: workbench.dataDir, startPath: path, keychain: secrets.lasting }
      }),
    },
    teams: {
      list: os.teams.list.handler(() => teams.list()),
      open: os.teams.open.handler(({ input }) => {
        const file = teams.open(input.path)
        startPath = undefined
        return file
      }),
      create: os.teams.create.handler(({ input }) => teams.create(input.name)),
      save: os.teams.save.handler(({ input }) => teams.save(input.path, input.doc, input.revision)),
      watch: os.teams.watch.handler(async function* ({ input, signal }) {
        for await (const files of batches<TeamFile>((push) => teams.watch(input.path, push), 0, signal)) {
          yield* files.slice(-1)
        }
      }),
      consent: os.teams.consent.handler(({ input }) => teams.consent(input.path, input.items)),
      forget: os.teams.forget.handler(({ input }) => teams.forget(input.path)),
      pick: os.teams.pick.handler(() => host.pick?.('team') ?? null),
    },
    settings: {
      get: os.settings.get.handler(() => settings.get()),
      set: os.settings.set.handler(({ input }) => settings.set(input)),
    },
    models: modelsRouter(workbench),
    builtin: builtinRouter(workbench, host),
    tools: toolsRouter(workbench, host),
    inbox: inboxRouter(workbench),
    files: {
      add: os.files.add.handler(({ input }) => runs.attach(input.name, Buffer.from(input.base64, 'base64'))),
      read: os.files.read.handler(({ input }) => workbench.files.read(input.url).toString('base64')),
    },
    runs: {
      start: os.runs.start.handler(async ({ input }) => ({ runId: await runs.start(teams.load(input.path), input) })),
      stop: os.runs.stop.handler(({ input }) => runs.stop(input.runId)),
      resume: os.runs.resume.handler(({ input }) => runs.resume(input.runId, input.capNano)),
      forkPoint: os.runs.forkPoint.handler(({ input }) => forks.pointAt(input.taskId)),
      fork: os.runs.fork.handler(async ({ input }) => ({ runId: await forks.fork(input) })),
      retry: os.runs.retry.handler(async ({ input }) => ({ runId: await forks.retry(input.taskId) })),
      team: os.runs.team.handler(({ input }) => runs.teamOf(input.runId).team),
      events: os.runs.events.handler(({ input: { runId, afterSeq, limit } }) =>
        Iterator.from(runs.events(runId, afterSeq)).take(limit).toArray(),
      ),
      list: os.runs.list.handler(({ input }) => runs.list(input)),
      get: os.runs.get.handler(({ input }) => runs.view(input.runId)),
      follow: os.runs.follow.handler(async function* ({ input: { runId }, signal }) {
        const updates = batches<JournalEvent | RunView>(
          (push) => {
            push(runs.view(runId))
            return journal.subscribe(runId, push)
          },
          BATCH_MS,
          signal,
        )
        for await (const batch of updates) {
          const events = batch.filter((item) => 'fact' in item)
          for (const item of batch) if ('cursor' in item) yield { snapshot: item }
          if (events.length > 0) yield { events }
        }
      }),
      changes: os.runs.changes.handler(async function* ({ signal }) {
        const subscribe = (push: (item: null) => void) => {
          const tell = () => push(null)
          const stops = [
            journal.subscribe('', ({ fact }) => fact.type !== 'chunk' && fact.type !== 'draft' && tell()),
            journal.onForeignWrite(tell),
            () => localListeners.delete(tell),
          ]
          localListeners.add(tell)
          return () => {
            for (const stop of stops) stop()
          }
        }
        for await (const _ of batches(subscribe, CHANGES_MS, signal)) yield null
      }),
    },
    ledger: ledgerRouter(workbench),
    prices: pricesRouter(workbench),
    traces: tracesRouter(workbench),
    wallets: {
      list: os.wallets.list.handler(({ input }) => books.wallets(teams.describe(input.path))),
      topUp: os.wallets.topUp.handler(({ input }) =>
        books.topUp(teams.describe(input.path), input.agent, input.amountNano).then(changed),
      ),
      transfer: os.wallets.transfer.handler(({ input: { path, from, to, amountNano } }) =>
        books.transfer(teams.describe(path), from, to, amountNano).then(changed),
      ),
      folder: os.wallets.folder.handler(() => books.folder()),
    },
    callers: {
      list: os.callers.list.handler(() => callers.list()),
      add: os.callers.add.handler(({ input }) => ({ token: callers.add(input.name, input) })),
      change: os.callers.change.handler(({ input }) => callers.change(input.name, input)),
      revoke: os.callers.revoke.handler(({ input }) => callers.revoke(input.name)),
    },
    serving: servingRouter(host.serving),
    directory: directoryRouter(workbench),
    pages: pagesRouter(workbench),
    wire: wireRouter(workbench),
    runFiles: runFilesRouter(workbench, host),
    upkeep: upkeepRouter(workbench, host),
  })
}
