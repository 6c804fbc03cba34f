import { setImmediate } from 'node:timers/promises'
import { addSpend, NO_SPEND, type Spend } from '../domain/cost.ts'
import type { RunListing } from '../domain/reports.ts'
import type { ImportResult } from '../domain/run-file.ts'
import { type StoreParts, storeRunFile } from './store-run-file.ts'
import type { WriteParts } from './write-run-file.ts'

/** Runs as files, to be looked at in another Switchboard. run-file-schema.ts has the format. */
export class RunFiles {
  readonly #parts: StoreParts & WriteParts
  /** An imported run never changes. */
  readonly #spent = new Map<string, Spend>()

  constructor(parts: StoreParts & WriteParts) {
    this.#parts = parts
  }

  /** The text of the file. Runs go on between its pieces. */
  async *export(runId: string): AsyncGenerator<string> {
    const { writeRunFile } = await import('./write-run-file.ts')
    for (const piece of writeRunFile(this.#parts, runId)) {
      if (piece) yield piece
      await setImmediate()
    }
  }

  /** All or nothing. */
  async import(pieces: AsyncIterable<string>): Promise<ImportResult> {
    const { readRunFile } = await import('./read-run-file.ts')
    const result = storeRunFile(this.#parts, await readRunFile(pieces))
    await this.#parts.store.committed()
    return result
  }

  /** The ledger knows nothing of an imported run, so its cost is what its own events say. */
  withStatedCost(run: RunListing): RunListing {
    if (run.importedAt === null) return run
    const spend =
      this.#spent.get(run.runId) ??
      this.#parts.store
        .sql<{ spend: string }>(
          `select fact -> 'spend' as spend from journal where run_id = ? and fact ->> 'type' = 'cost'`,
        )
        .all(run.runId)
        .reduce((sum, row) => addSpend(sum, JSON.parse(row.spend)), NO_SPEND)
    this.#spent.set(run.runId, spend)
    return { ...run, costNano: spend.costNano, basis: spend.basis }
  }
}
