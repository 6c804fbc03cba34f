import type { Fact } from '../domain/events.ts'
import { outsideLogOf } from '../domain/serving.ts'
import { PRUNED_TRANSCRIPT, type PruneReport } from '../domain/upkeep.ts'
import type { Transcripts } from '../ledger/transcripts.ts'
import type { Store } from '../store/store.ts'
import { dropLooseFiles, loosen } from './loose-files.ts'
import { type Slice, type Tell, walk, writeSlice } from './slices.ts'
import { Streams } from './streams.ts'

/** A webhook that is still being delivered reads its task's events. */
const isDue = (runId: string) => `(
  exists (select 1 from runs where runs.id = ${runId} and owner is null
          and max(ended_at, coalesce(imported_at, 0)) < @before)
  and ${runId} not in (select run_id from webhooks cross join tasks on tasks.id = webhooks.task_id where not done))`

interface PruneOptions {
  before: number
  dryRun: boolean
}

interface Entry {
  seq: number
  runId: string
  taskId: string
  fact: string
  isEnvelope: number
  sizeBytes: number
}

/** One pass of pruning. Each slice leaves every run viewable, so a pass that is cut off is simply run again. */
export class Prune {
  readonly #store: Store
  readonly #transcripts: Transcripts
  readonly #options: PruneOptions
  readonly #runs = new Set<string>()
  readonly #counts = { envelopes: 0, transcripts: 0, freedBytes: 0 }

  constructor(store: Store, transcripts: Transcripts, options: PruneOptions) {
    this.#store = store
    this.#transcripts = transcripts
    this.#options = options
  }

  async run(tell: Tell): Promise<PruneReport> {
    const store = this.#store
    const writes = !this.#options.dryRun
    const verb = writes ? 'Pruning' : 'Counting'
    const bytesBefore = this.#databaseBytes()
    await walk(store, tell, { table: 'journal', doing: `${verb} envelopes`, writes, visit: (s) => this.#envelopes(s) })
    await walk(store, tell, { table: 'entries', doing: `${verb} transcripts`, writes, visit: (s) => this.#calls(s) })
    const report = { runs: this.#runs.size, ...this.#counts }
    if (!writes) return report
    await dropLooseFiles(store, tell)
    await this.#shrink(tell)
    return { ...report, freedBytes: Math.max(0, bytesBefore - this.#databaseBytes()) }
  }

  /** Facts stay, less their envelopes. The pieces of a stream become one. */
  #envelopes({ after, upTo, isLate }: Slice): number | undefined {
    const { before, dryRun } = this.#options
    const entries = this.#store
      .sql<Entry>(
        `select seq, run_id as runId, task_id as taskId, fact, envelope is not null as isEnvelope,
           coalesce(octet_length(body), 0) + coalesce(octet_length(carriage), 0) + coalesce(octet_length(envelope), 0) as sizeBytes
         from journal where seq > @after and seq <= @upTo and at < @before and step_key is null
           and (sizeBytes > 0 or fact ->> 'type' in ('chunk', 'draft', 'wire'))
           and (run_id glob '${outsideLogOf('*')}' or ${isDue('journal.run_id')}) order by seq`,
      )
      .all({ after, upTo, before })
    const streams = new Streams()
    let stoppedAt: number | undefined
    for (const entry of entries) {
      this.#counts.envelopes += entry.isEnvelope
      this.#counts.freedBytes += entry.sizeBytes
      if (entry.sizeBytes > 0) this.#touch(entry.runId)
      if (dryRun) continue
      this.#strip(entry, streams)
      stoppedAt = isLate() ? entry.seq : undefined
      if (stoppedAt) break
    }
    for (const [seq, fact] of streams.grown)
      this.#store.sql('update journal set fact = ? where seq = ?').run(JSON.stringify(fact), seq)
    return stoppedAt
  }

  #strip(entry: Entry, streams: Streams): void {
    const fact: Fact = JSON.parse(entry.fact)
    const stored = this.#store.sql<{ body: string | null }>('select body from journal where seq = ?').get(entry.seq)
    loosen(this.#store, stored?.body ?? '')
    if (fact.type === 'wire' || ((fact.type === 'chunk' || fact.type === 'draft') && streams.absorbs(entry, fact)))
      this.#store.sql('delete from journal where seq = ?').run(entry.seq)
    else if (entry.sizeBytes > 0)
      this.#store.sql('update journal set envelope = null, carriage = null, body = null where seq = ?').run(entry.seq)
  }

  #calls({ after, upTo, isLate }: Slice): number | undefined {
    const calls = this.#store
      .sql<{ entryId: number; id: number; runId: string; sizeBytes: number }>(
        `select entries.id as entryId, t.id, run_id as runId,
           octet_length(middle) + coalesce(octet_length(reply), 0) as sizeBytes
         from entries cross join transcripts t on t.id = transcript_id
         where entries.id > @after and entries.id <= @upTo and kind = 'receipt' and ${isDue('entries.run_id')}
           and (octet_length(middle) != ${PRUNED_TRANSCRIPT.length} or middle != '${PRUNED_TRANSCRIPT}') order by 1`,
      )
      .all({ after, upTo, before: this.#options.before })
    for (const { entryId, id, runId, sizeBytes } of calls) {
      this.#counts.transcripts += 1
      this.#counts.freedBytes += sizeBytes
      this.#touch(runId)
      if (this.#options.dryRun) continue
      loosen(this.#store, this.#transcripts.drop(id))
      if (isLate()) return entryId
    }
    return undefined
  }

  #touch(runId: string): void {
    if (this.#runs.has(runId) || runId.startsWith(outsideLogOf(''))) return
    this.#runs.add(runId)
    if (!this.#options.dryRun) this.#store.sql('update runs set pruned_at = ? where id = ?').run(Date.now(), runId)
  }

  async #shrink(tell: Tell): Promise<void> {
    const freePages = this.#pragma('freelist_count')
    for (let left = freePages; left > 0; ) {
      tell({ doing: 'Giving the space back', fraction: 1 - left / freePages })
      await writeSlice(this.#store, (isLate) => {
        // Each step of this statement gives back one page, and `run` takes one step.
        do this.#store.sql('pragma incremental_vacuum(1)').run()
        while (--left > 0 && !isLate())
      })
    }
    this.#store.flush()
    const checkpoint = (mode: string) =>
      this.#store.sql<{ log: number; checkpointed: number }>(`pragma wal_checkpoint(${mode})`).get()
    // Truncating the log waits for readers, so it is tried only if none is behind.
    const reached = checkpoint('passive')
    if (reached?.log === reached?.checkpointed) checkpoint('truncate')
  }

  #databaseBytes(): number {
    return this.#pragma('page_count') * this.#pragma('page_size')
  }

  #pragma(name: string): number {
    return this.#store.sql<Record<string, number>>(`pragma ${name}`).get()?.[name] ?? 0
  }
}
