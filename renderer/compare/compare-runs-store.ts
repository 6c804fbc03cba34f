import { create } from 'zustand'

interface ComparedRuns {
  /** The two runs in the dialog, while it is open. */
  pair?: [string, string]
  /** In History, the run that waits for a second to be picked. */
  picked?: string
}

export const useComparedRuns = create<ComparedRuns>(() => ({}))

/** Opens the dialog, which shows what changed from run A to run B. */
export function compareRuns(runIdA: string, runIdB: string): void {
  useComparedRuns.setState({ pair: [runIdA, runIdB], picked: undefined })
}
