import type { Message } from '../domain/a2a.ts'
import type { Basis, Usage } from '../domain/cost.ts'
import type { JournalEvent } from '../domain/events.ts'
import type { ModelSpec } from '../domain/model-spec.ts'
import { Refusal } from '../domain/refusal.ts'
import { EMPTY_RUN, reduceRun } from '../domain/run-reducer.ts'
import type { RunView } from '../domain/run-view.ts'
import { hasEnded } from '../domain/task-state.ts'
import type { Team } from '../domain/team.ts'
import { Transcripts } from '../ledger/transcripts.ts'
import { Files } from '../store/files.ts'
import type { Journal } from '../store/journal.ts'
import type { SettingsTable } from '../store/settings.ts'
import type { Store } from '../store/store.ts'
import type { RunTable } from '../tasks/run-table.ts'

export interface TraceParts {
  store: Store
  journal: Journal
  settings: SettingsTable
  runs: RunTable
}

/** A receipt, with its corrections taken in. */
export interface Charge extends Usage {
  id: number
  model: string
  owner: string
  costNano: number
  basis: Basis
  transcriptId: number | null
}

/** All that a trace is made from. */
export interface TracedRun {
  run: RunView
  team: Team
  defaultModel: ModelSpec | null
  events: JournalEvent[]
  charges: Map<number, Charge>
  /** The result of the step that an event tells of. */
  resultOf(seq: number): unknown
  /** Only where prompts and answers were asked for. */
  content?: { messageOf(taskId: string): Message | undefined; transcripts: Transcripts }
}

export function readRun({ store, journal, settings, runs }: TraceParts, runId: string, content: boolean): TracedRun {
  const { teamHash, state, importedAt } = runs.get(runId)
  if (importedAt !== null)
    throw new Refusal('bad-input', `Run ${runId} was imported, and has no receipts here. Trace it where it ran.`)
  if (!hasEnded(state)) throw new Refusal('bad-input', `Run ${runId} has not ended. Finish or stop it first.`)
  const events = [...journal.events(runId)]
  const files = new Files(store)
  const json = (query: string, key: string | number) =>
    JSON.parse(files.unfold(store.sql<{ json: string | null }>(query).get(key)?.json ?? 'null')) ?? undefined
  const messageOf = (taskId: string) => json('select message as json from tasks where id = ?', taskId)
  return {
    run: reduceRun(EMPTY_RUN, events),
    team: json('select team as json from team_versions where hash = ?', teamHash),
    defaultModel: settings.get().defaultModel,
    events,
    charges: readCharges(store, runId),
    resultOf: (seq) => json('select body as json from journal where seq = ?', seq),
    content: content ? { messageOf, transcripts: new Transcripts(store, files) } : undefined,
  }
}

function readCharges(store: Store, runId: string): Map<number, Charge> {
  const rows = store.sql<Charge & { corrects: number | null }>(
    `select id, corrects, model, owner, amount_nano as costNano, basis, transcript_id as transcriptId,
       input_tokens as inputTokens, output_tokens as outputTokens, reasoning_tokens as reasoningTokens,
       cached_input_tokens as cachedInputTokens, cache_write_tokens as cacheWriteTokens
     from entries where run_id = ? and kind in ('receipt', 'correction') order by id`,
  )
  const charges = new Map<number, Charge>()
  for (const row of rows.all(runId)) {
    const receipt = row.corrects === null ? undefined : charges.get(row.corrects)
    if (receipt) Object.assign(receipt, { costNano: receipt.costNano + row.costNano, basis: row.basis })
    charges.set(row.id, receipt ?? row)
  }
  return charges
}
