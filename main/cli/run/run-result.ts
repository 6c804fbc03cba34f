import { isStored } from '../../../agents/domain/files.ts'
import type { LedgerRow } from '../../../agents/domain/reports.ts'
import { type ArtifactView, outputText, type RunView, waitingTasks } from '../../../agents/domain/run-view.ts'
import { hasEnded, isPaused } from '../../../agents/domain/task-state.ts'
import { costsJson, costsTable } from '../costs.ts'
import { EXIT, print, printJson, tell } from '../terminal.ts'
import { fileKey, type Saved } from './save-artifacts.ts'
import { describeWait, remedy, waitJson } from './wait-text.ts'

/** None while the run waits: what its first agent has said so far is not its answer. */
export function finalArtifacts({ state, tasks, rootTaskId }: RunView): ArtifactView[] {
  return isPaused(state) ? [] : (tasks[rootTaskId]?.artifacts ?? [])
}

/** Prints how a settled run stands, and sets the exit status. `rows` are its entries in the ledger. */
export function reportRun(run: RunView, rows: LedgerRow[], json: boolean | undefined, saved?: Saved): void {
  const { runId, state, contextId } = run
  const root = run.tasks[run.rootTaskId]
  const text = root && !isPaused(state) ? outputText(root) : ''
  const artifacts = finalArtifacts(run)
  const files = artifacts.flatMap(({ files = [] }) => files)
  const reason = hasEnded(state) && state !== 'completed' ? (root?.statusText ?? `The run was ${state}.`) : undefined
  const waiting = waitingTasks(run).map(({ id, answers, agent, wait }) => ({
    taskId: id,
    turn: answers.length,
    agent,
    wait,
  }))
  const notes = run.notes.map((note) => note.text)
  const agents = Object.entries(run.agents).map(
    ([agent, activity]) => rows.find((row) => row.agent === agent) ?? { agent, ...activity },
  )
  process.exitCode = state === 'completed' ? EXIT.done : isPaused(state) ? EXIT.waiting : EXIT.failed

  if (json) {
    const waits = waiting.map(({ wait, ...task }) => ({ ...task, ...waitJson(wait) }))
    const output = {
      text,
      data: artifacts.flatMap(({ data }) => (data === undefined ? [] : [data])),
      files: files.map(({ url, ...file }) => ({
        ...file,
        ...(isStored(url) ? { path: saved?.files.get(fileKey({ url, ...file })) } : { url }),
      })),
      saved: saved?.paths,
    }
    printJson({
      runId,
      state,
      ...output,
      ...costsJson(agents),
      waiting: waits,
      contextId,
      reason,
      notes,
      forkOf: run.forkOf,
    })
    if (reason) tell(reason)
    return
  }
  if (text) print(`\n${text}`)
  for (const { url, name } of files) {
    if (!isStored(url)) print(`File elsewhere, not fetched: ${name} at ${url}`)
    else if (!saved) print(`File: ${name}`)
  }
  if (!saved && files.some(({ url }) => isStored(url))) tell(`To save: switchboard resume ${runId} --save DIR`)
  for (const path of saved?.paths ?? []) tell(`Saved ${path}`)
  if (reason) tell(`\n${reason}`)
  for (const note of notes) tell(`\nNote: ${note}`)
  for (const task of waiting) {
    print(`\n${task.agent} is waiting. ${describeWait(task.wait)}\n\n  ${remedy({ ...run, ...task }).join('\n  ')}`)
  }
  print(`\n${costsTable(agents)}`)
  tell(`\nRun ${runId}: ${state}`)
}
