import { implement } from '@orpc/server'
import type { JournalEvent } from '../../../agents/domain/events.ts'
import type { RunView } from '../../../agents/domain/run-view.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { runsContract } from '../contracts/runs.ts'
import { batches } from '../feed.ts'

/** Half a frame, so that a batch seldom misses the window's next one. */
const BATCH_MS = 8
const CHANGES_MS = 200

export function runsRouter({ forks, journal, runs, teams }: Workbench, watchers: Set<() => void>) {
  const os = implement(runsContract)
  return {
    start: os.start.handler(async ({ input }) => ({ runId: await runs.start(teams.load(input.path), input) })),
    stop: os.stop.handler(({ input }) => runs.stop(input.runId)),
    resume: os.resume.handler(({ input }) => runs.resume(input.runId, input.capNano)),
    forkPoint: os.forkPoint.handler(({ input }) => forks.pointAt(input.taskId)),
    fork: os.fork.handler(async ({ input }) => ({ runId: await forks.fork(input) })),
    retry: os.retry.handler(async ({ input }) => ({ runId: await forks.retry(input.taskId) })),
    team: os.team.handler(({ input }) => runs.teamOf(input.runId).team),
    events: os.events.handler(({ input: { runId, afterSeq, limit } }) =>
      Iterator.from(runs.events(runId, afterSeq)).take(limit).toArray(),
    ),
    list: os.list.handler(({ input }) => runs.list(input)),
    get: os.get.handler(({ input }) => runs.view(input.runId)),
    follow: os.follow.handler(async function* ({ input: { runId }, signal }) {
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
    changes: os.changes.handler(async function* ({ signal }) {
      const subscribe = (push: (item: null) => void) => {
        const tell = () => push(null)
        const stops = [
          journal.subscribe('', ({ fact }) => fact.type !== 'chunk' && fact.type !== 'draft' && tell()),
          journal.onForeignWrite(tell),
          () => watchers.delete(tell),
        ]
        watchers.add(tell)
        return () => {
          for (const stop of stops) stop()
        }
      }
      for await (const _ of batches(subscribe, CHANGES_MS, signal)) yield null
    }),
  }
}
