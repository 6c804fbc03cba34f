import { type ContractRouterClient, oc, type } from '@orpc/contract'
import * as z from 'zod'
import { CHANNELS } from '../../agents/domain/channel.ts'
import type { JournalEvent } from '../../agents/domain/events.ts'
import type { FileRef } from '../../agents/domain/files.ts'
import { type ForkPoint, forkSchema } from '../../agents/domain/fork.ts'
import { modelSchema } from '../../agents/domain/model-spec.ts'
import { MAX_USD } from '../../agents/domain/money.ts'
import { type CardReport, DIALECTS, type DirectoryEntry } from '../../agents/domain/remote.ts'
import type { RunListing, SavedAgent, Settings, WalletView } from '../../agents/domain/reports.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import type { CallerView, ServingStatus } from '../../agents/domain/serving.ts'
import type { Team, TeamDoc } from '../../agents/domain/team.ts'
import type { TeamFile, TeamListing } from '../../agents/domain/team-file.ts'
import { builtinContract } from './builtin-contract.ts'
import { inboxContract } from './inbox-contract.ts'
import { ledgerContract } from './ledger-contract.ts'
import { modelsContract } from './models-contract.ts'
import { pagesContract } from './pages-contract.ts'
import { pricesContract } from './prices-contract.ts'
import { runFilesContract } from './run-files-contract.ts'
import { toolsContract } from './tools-contract.ts'
import { tracesContract } from './traces-contract.ts'
import { upkeepContract } from './upkeep-contract.ts'
import { wireContract } from './wire-contract.ts'

export interface AppInfo {
  host: 'desktop' | 'browser'
  dataDir: string
  /** The team to show first: the one named on the command line, else the one last opened, else the sample. */
  startPath: string
  /** False where there is no keychain: a key then lasts until the program quits. */
  keychain: boolean
}

/** A followed run: one snapshot, then batches for `reduceRun`, at most one a frame. */
export type RunUpdate = { snapshot: RunView } | { events: JournalEvent[] }

const path = z.object({ path: z.string() })
const run = z.object({ runId: z.string() })
const task = z.object({ taskId: z.string() })
const file = z.object({ url: z.string(), name: z.string(), mediaType: z.string(), sizeBytes: z.int().optional() })
const nano = z
  .int()
  .min(0)
  .max(MAX_USD * 1e9)
const limit = z.int().min(1).max(5000)
const port = z.int().min(0).max(65_535)
const name = z.object({ name: z.string() })
const url = z.object({ url: z.string() })
const terms = z
  .object({
    agents: z.array(z.string()).nullable(),
    rate: z.number().positive().nullable(),
    dailyBudgetNano: nano,
    admin: z.boolean(),
  })
  .partial()

/**
 * All that the window can ask of the workbench, over a MessagePort in Electron and a WebSocket in a browser.
 * A refusal arrives as an error whose `code` is the `RefusalCode` and whose `message` is fit to show.
 */
export const contract = {
  app: {
    info: oc.output(type<AppInfo>()),
  },
  teams: {
    list: oc.output(type<TeamListing[]>()),
    /** Reads a file and adds it to the list. */
    open: oc.input(path).output(type<TeamFile>()),
    /** A new, empty team in the data folder. */
    create: oc.input(z.object({ name: z.string().min(1) })).output(type<TeamFile>()),
    /** Refused with `conflict` if the file is no longer at `revision`, and with `bad-team` if `doc` has a wrong shape. */
    save: oc.input(path.extend({ doc: z.custom<TeamDoc>(), revision: z.string() })).output(type<TeamFile>()),
    /** Yields the file each time that something else has changed it. */
    watch: oc.input(path).output(type<AsyncIteratorObject<TeamFile>>()),
    /** Agrees to these items, named by their `text`. */
    consent: oc.input(path.extend({ items: z.array(z.string()) })).output(type<TeamFile>()),
    /** Takes a team off the list. Its file stays. */
    forget: oc.input(path).output(type<void>()),
    /** The system's open dialog, on the desktop only. Null if it was dismissed. */
    pick: oc.output(type<string | null>()),
  },
  settings: {
    get: oc.output(type<Settings>()),
    set: oc
      .input(
        z.object({
          defaultModel: modelSchema.nullable().optional(),
          monthlyCapNano: nano.optional(),
          savedAgents: z.array(z.custom<SavedAgent>()).optional(),
        }),
      )
      .output(type<Settings>()),
  },
  models: modelsContract,
  builtin: builtinContract,
  tools: toolsContract,
  inbox: inboxContract,
  files: {
    /** Stores a file, to be attached to a prompt. */
    add: oc.input(z.object({ name: z.string().min(1), base64: z.string() })).output(type<FileRef>()),
    /** A stored file's bytes, as base64. */
    read: oc.input(url).output(type<string>()),
  },
  runs: {
    /** With the `contextId` of an earlier run, the agents remember that conversation. */
    start: oc
      .input(
        path.extend({
          prompt: z.string(),
          files: z.array(file).optional(),
          agent: z.string().optional(),
          /** The agent works alone: it gets none of its connections, and its pipeline does not follow. */
          alone: z.boolean().optional(),
          /** For this run only; the team file stays as it is. */
          choice: z
            .object({ channel: z.enum(CHANNELS), edge: z.object({ from: z.string(), to: z.string() }).optional() })
            .optional(),
          contextId: z.string().optional(),
        }),
      )
      .output(type<{ runId: string }>()),
    stop: oc.input(run).output(type<void>()),
    /** Carries on after a crash or a top-up. `capNano` is the run's new total. */
    resume: oc.input(run.extend({ capNano: nano.optional() })).output(type<void>()),
    /** What a fork in this task would start from. */
    forkPoint: oc.input(task).output(type<ForkPoint>()),
    /** A new run that takes over, for free, all that did not depend on this step, and does the rest again. */
    fork: oc.input(forkSchema).output(type<{ runId: string }>()),
    /** A fork at the failure of a task that failed, was rejected or was stopped, with the team's settings of today. */
    retry: oc.input(task).output(type<{ runId: string }>()),
    /** The team as it was when the run began. */
    team: oc.input(run).output(type<Team>()),
    /** A page of the run's events, for a replay. A short page is the last. */
    events: oc.input(run.extend({ afterSeq: z.int().min(0), limit })).output(type<JournalEvent[]>()),
    /** Newest first. `before` is the last `runId` of the page before. */
    list: oc
      .input(z.object({ teamId: z.string(), contextId: z.string().optional(), before: z.string().optional(), limit }))
      .output(type<RunListing[]>()),
    get: oc.input(run).output(type<RunView>()),
    follow: oc.input(run).output(type<AsyncIteratorObject<RunUpdate>>()),
    /** Yields, a few times a second at most, when runs or money have changed, in this process or another. */
    changes: oc.output(type<AsyncIteratorObject<null>>()),
  },
  ledger: ledgerContract,
  prices: pricesContract,
  traces: tracesContract,
  wallets: {
    list: oc.input(path).output(type<WalletView[]>()),
    /** Adds to the wallet's current period. A waiting run goes on with `runs.resume`. */
    topUp: oc.input(path.extend({ agent: z.string(), amountNano: nano.min(1) })).output(type<void>()),
    /** Moves unspent budget between two agents of a team, for their current periods. */
    transfer: oc.input(path.extend({ from: z.string(), to: z.string(), amountNano: nano.min(1) })).output(type<void>()),
    /** What all teams together have spent this month. */
    folder: oc.output(type<{ spentNano: number; capNano: number }>()),
  },
  serving: {
    status: oc.output(type<ServingStatus>()),
    /** Serves this team on loopback, in place of whichever was served. */
    start: oc
      .input(path.extend({ port, grpcPort: port.optional(), allowOrigins: z.array(z.string()) }))
      .output(type<ServingStatus>()),
    stop: oc.output(type<ServingStatus>()),
  },
  callers: {
    list: oc.output(type<CallerView[]>()),
    /** Gives the token, this once. */
    add: oc.input(name.extend(terms.shape)).output(type<{ token: string }>()),
    change: oc.input(name.extend(terms.shape)).output(type<void>()),
    revoke: oc.input(name).output(type<void>()),
  },
  directory: {
    /** Finds the card behind a base address or a card's. Refused with `remote-failed`, and the cause, if there is none. */
    inspect: oc.input(url).output(type<CardReport>()),
    list: oc.output(type<DirectoryEntry[]>()),
    save: oc
      .input(
        url.extend({
          name: z.string(),
          description: z.string(),
          dialect: z.enum(DIALECTS),
          endpoint: z.string().optional(),
        }),
      )
      .output(type<void>()),
    remove: oc.input(url).output(type<void>()),
    /** Keeps a token for the address's origin; an empty one removes it. No call ever gives it back. */
    setToken: oc.input(url.extend({ token: z.string() })).output(type<void>()),
    hasToken: oc.input(url).output(type<boolean>()),
  },
  pages: pagesContract,
  wire: wireContract,
  runFiles: runFilesContract,
  upkeep: upkeepContract,
}

export type Api = ContractRouterClient<typeof contract>
