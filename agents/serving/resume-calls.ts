import type { JournalEvent } from '../domain/events.ts'
import { callerNameOf } from '../domain/serving.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import type { Runs } from '../runs.ts'
import type { Journal, Place } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import type { Callers } from './callers.ts'
import { isExposed, mayCall } from './reception.ts'

/** Interruptions in a row, with no step finished between them, after which a run is left to its owner. */
const MAX_SETBACKS = 3
const GIVEN_UP =
  `This run was cut off ${MAX_SETBACKS} times without finishing a step, and may be the cause. ` +
  'It now waits for you to resume or stop it.'

interface Parts {
  store: Store
  journal: Journal
  runs: Runs
  callers: Callers
}

type Call = Place & { caller: string; agent: string }

/**
 * Until the signal aborts, resumes the interrupted runs of a served team's callers, who cannot do so themselves. The
 * user's own runs wait for the user: to start a server is not to ask for yesterday's spending. `when-asked` is for a
 * server that starts whenever its client does: a run goes on only once its caller has asked after it.
 */
export function resumeCalls(
  parts: Parts,
  { id, team }: LoadedTeam,
  when: 'at-once' | 'when-asked',
  signal: AbortSignal,
): void {
  const { store, journal, runs, callers } = parts
  const interrupted = `select id as runId, root_task_id as taskId, caller, agent from runs
    where state = 'interrupted' and team_id = ? and caller glob 'caller:*' and imported_at is null`
  const find = (runId: string) => store.sql<Call>(`${interrupted} and id = ?`).get(id, runId)
  const report = (error: unknown) => void (signal.aborted || store.failure.aborted || console.error(error))
  let suspects: Promise<unknown> = Promise.resolve()

  async function resume(runId: string): Promise<void> {
    const call = signal.aborted ? undefined : find(runId)
    const caller = call && callers.find(callerNameOf(call.caller) ?? '')
    if (!caller || !mayCall(caller, call.agent) || !isExposed(team, call.agent)) return
    if (setbacksOf(store, runId) < MAX_SETBACKS) return runs.resume(runId)
    const told = store.sql(`select 1 from journal where run_id = ? and fact ->> 'text' = ?`).get(runId, GIVEN_UP)
    if (!told) journal.append(call, { type: 'note', text: GIVEN_UP })
  }

  async function consider(runId: string): Promise<void> {
    if (signal.aborted || !find(runId)) return
    if (setbacksOf(store, runId) !== MAX_SETBACKS - 1) return resume(runId)
    // Last tries go one at a time, so that a run which brings the process down does not use up those of the others.
    suspects = suspects
      .then(() => resume(runId))
      .then(() => runs.settled(runId))
      .catch(report)
  }

  // Another process that had taken up a caller's run may die while this one serves.
  const isCue = ({ fact, envelope }: JournalEvent) =>
    when === 'at-once'
      ? fact.type === 'run-state' && fact.state === 'interrupted'
      : envelope?.kind === 'request' && callerNameOf(envelope.from) !== undefined
  const unsubscribe = journal.subscribe('', (event) => {
    if (isCue(event)) setImmediate(() => consider(event.runId).catch(report))
  })
  signal.addEventListener('abort', unsubscribe)
  if (when === 'when-asked') return
  for (const { runId } of store.sql<Call>(`${interrupted} order by started_at`).all(id)) consider(runId).catch(report)
}

function setbacksOf(store: Store, runId: string): number {
  const count = store.sql<{ n: number }>(
    `select count(*) as n from journal where run_id = @runId and fact ->> 'state' = 'interrupted'
       and seq > (select coalesce(max(seq), 0) from journal where run_id = @runId and step_key is not null)`,
  )
  return count.get({ runId })?.n ?? 0
}
