import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import { CHANNELS } from '../../../agents/domain/channel.ts'
import type { JournalEvent } from '../../../agents/domain/events.ts'
import { type ForkPoint, forkSchema } from '../../../agents/domain/fork.ts'
import type { RunListing } from '../../../agents/domain/reports.ts'
import type { RunView } from '../../../agents/domain/run-view.ts'
import type { Team } from '../../../agents/domain/team.ts'
import { limit, nano, path } from './fields.ts'

/** A followed run: one snapshot, then batches for `reduceRun`, at most one a frame. */
type RunUpdate = { snapshot: RunView } | { events: JournalEvent[] }

const run = z.object({ runId: z.string() })
const task = z.object({ taskId: z.string() })
const file = z.object({ url: z.string(), name: z.string(), mediaType: z.string(), sizeBytes: z.int().optional() })

export const runsContract = {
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
}
