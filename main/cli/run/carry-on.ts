import type { RunView } from '../../../agents/domain/run-view.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { mayAsk } from '../prompt.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'
import { Interview } from './interview.ts'
import { followRun } from './live-tree.ts'
import { finalArtifacts, reportRun } from './run-result.ts'
import { prepareFolder, type Saved, saveArtifacts } from './save-artifacts.ts'

export interface CarryOptions extends CommonOptions {
  /** False with `--no-input`. */
  input?: boolean
  save?: string
}

/** Sets a run going and stays with it until nothing in it is working, and nobody here has an answer for it. */
export function carryOn(options: CarryOptions, begin: (workbench: Workbench) => Promise<string>): Promise<void> {
  return withWorkbench(options, async (workbench) => {
    // A folder that cannot be written to is found out before any money is spent.
    const dir = options.save === undefined ? undefined : prepareFolder(options.save)
    const runId = await begin(workbench)
    const interview = mayAsk(options) ? new Interview(workbench, runId) : undefined
    let run = await stayWith(workbench, runId)
    while (await interview?.askAll()) run = await stayWith(workbench, runId)
    // Another process may have moved it on while a question was open here.
    if (interview) run = await workbench.runs.settled(runId)
    let saved: Saved | undefined
    try {
      if (dir) saved = saveArtifacts(dir, finalArtifacts(run), workbench.files)
    } finally {
      reportRun(run, workbench.books.reports.byAgent(run), options.json, saved)
    }
  })
}

/** Ctrl-C stops the run. */
async function stayWith(workbench: Workbench, runId: string): Promise<RunView> {
  // The run may end by itself at the same moment; then there is nothing left to stop.
  const stop = () => void workbench.runs.stop(runId).catch(() => {})
  process.once('SIGINT', stop).once('SIGTERM', stop)
  const run = await followRun(workbench, runId)
  process.off('SIGINT', stop).off('SIGTERM', stop)
  return run
}
