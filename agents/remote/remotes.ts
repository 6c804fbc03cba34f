import type { Ledger } from '../ledger/ledger.ts'
import type { Journal } from '../store/journal.ts'
import type { Secrets } from '../store/secrets.ts'
import type { Store } from '../store/store.ts'
import type { ActiveRun } from '../tasks/active-run.ts'
import type { TaskRecord } from '../tasks/task-table.ts'

export interface RemoteParts {
  store: Store
  journal: Journal
  ledger: Ledger
  secrets: Secrets
}

/** The agents of other programs. */
export class Remotes {
  readonly parts: RemoteParts

  constructor(parts: RemoteParts) {
    this.parts = parts
  }

  cancel(_run: ActiveRun, _task: TaskRecord): void {}

  async close(): Promise<void> {}
}
