import { implement, ORPCError } from '@orpc/server'
import { Refusal } from '../../agents/domain/refusal.ts'
import type { Workbench } from '../../agents/workbench.ts'
import { contract } from './contract.ts'
import type { Host } from './host.ts'
import { appRouter } from './routers/app.ts'
import { builtinRouter } from './routers/builtin.ts'
import { callersRouter } from './routers/callers.ts'
import { directoryRouter } from './routers/directory.ts'
import { filesRouter } from './routers/files.ts'
import { inboxRouter } from './routers/inbox.ts'
import { ledgerRouter } from './routers/ledger.ts'
import { modelsRouter } from './routers/models.ts'
import { pagesRouter } from './routers/pages.ts'
import { pricesRouter } from './routers/prices.ts'
import { runFilesRouter } from './routers/run-files.ts'
import { runsRouter } from './routers/runs.ts'
import { servingRouter } from './routers/serving.ts'
import { settingsRouter } from './routers/settings.ts'
import { teamsRouter } from './routers/teams.ts'
import { toolsRouter } from './routers/tools.ts'
import { tracesRouter } from './routers/traces.ts'
import { upkeepRouter } from './routers/upkeep.ts'
import { walletsRouter } from './routers/wallets.ts'
import { wireRouter } from './routers/wire.ts'

/** Answers the window's calls from the workbench. */
export function createRouter(workbench: Workbench, host: Host) {
  const { store } = workbench
  // A top-up or a transfer is in no run's journal, so those who watch for changes are told from here.
  const watchers = new Set<() => void>()
  const changed = () => {
    for (const watcher of watchers) watcher()
  }

  function translated(error: unknown): unknown {
    if (error instanceof Refusal) return new ORPCError(error.code, { message: error.message, status: 400 })
    // A window that is closing may still ask things of a workbench that has closed.
    if (!(error instanceof ORPCError) && store.isOpen) console.error(error)
    return error
  }

  /** A stream fails after its call has returned. */
  async function* translating(stream: AsyncIterable<unknown>) {
    try {
      yield* stream
    } catch (error) {
      throw translated(error)
    }
  }

  const os = implement(contract).use(async ({ next }) => {
    try {
      const result = await next()
      // Record, then tell. After a storage fault nothing is written, and what is stored can still be read.
      if (!store.failure.aborted) await store.committed()
      const isStream = Symbol.asyncIterator in Object(result.output)
      return isStream ? { ...result, output: translating(result.output as AsyncIterable<unknown>) } : result
    } catch (error) {
      throw translated(error)
    }
  })

  return os.router({
    app: appRouter(workbench, host),
    builtin: builtinRouter(workbench, host),
    callers: callersRouter(workbench),
    directory: directoryRouter(workbench),
    files: filesRouter(workbench),
    inbox: inboxRouter(workbench),
    ledger: ledgerRouter(workbench),
    models: modelsRouter(workbench),
    pages: pagesRouter(workbench),
    prices: pricesRouter(workbench),
    runFiles: runFilesRouter(workbench),
    runs: runsRouter(workbench, watchers),
    serving: servingRouter(host.serving),
    settings: settingsRouter(workbench),
    teams: teamsRouter(workbench, host),
    tools: toolsRouter(workbench, host),
    traces: tracesRouter(workbench),
    upkeep: upkeepRouter(workbench, host),
    wallets: walletsRouter(workbench, changed),
    wire: wireRouter(workbench),
  })
}
