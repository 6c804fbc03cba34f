import { exactUsd } from '../../agents/domain/money.ts'
import type { LedgerRow } from '../../agents/domain/reports.ts'
import { outputText, type RunView, waitingTasks } from '../../agents/domain/run-view.ts'
import { hasEnded, isPaused, type Wait } from '../../agents/domain/task-state.ts'
import { costsJson, costsTable } from './costs.ts'
import { EXIT, print, printJson, tell } from './terminal.ts'

/** Prints how a settled run stands, and sets the exit status. `rows` are its entries in the ledger. */
export function reportRun(run: RunView, rows: LedgerRow[], json: boolean | undefined): void {
  const { runId, state, contextId } = run
  const root = run.tasks[run.rootTaskId]
  const text = root && !isPaused(state) ? outputText(root) : ''
  const reason = hasEnded(state) && state !== 'completed' ? (root?.statusText ?? `The run was ${state}.`) : undefined
  const waiting = waitingTasks(run)
  const notes = run.notes.map((note) => note.text)
  const agents = Object.entries(run.agents).map(
    ([agent, activity]) => rows.find((row) => row.agent === agent) ?? { agent, ...activity },
  )
  process.exitCode = state === 'completed' ? EXIT.done : isPaused(state) ? EXIT.waiting : EXIT.failed

  if (json) {
    const waits = waiting.map(({ id, agent, wait }) => ({ taskId: id, agent, kind: wait.kind, ...waitJson(wait) }))
    printJson({ runId, state, text, ...costsJson(agents), waiting: waits, contextId, reason, notes })
    if (reason) tell(reason)
    return
  }
  if (text) print(`\n${text}`)
  if (reason) tell(`\n${reason}`)
  for (const note of notes) tell(`\nNote: ${note}`)
  for (const { id, agent, wait } of waiting) {
    print(`\n${agent} is waiting. ${waitJson(wait).question}\n\n  ${remedy(wait, id, run).join('\n  ')}`)
  }
  print(`\n${costsTable(agents)}`)
  tell(`\nRun ${runId}: ${state}`)
}

function waitJson(wait: Wait): { question: string; output?: string; neededUsd?: string; limit?: string } {
  const { question } = wait
  if (wait.kind === 'approval') return { question: `${question}\n\n${wait.output}`, output: wait.output }
  if (wait.kind === 'funds')
    return { question, neededUsd: exactUsd(wait.shortfall.neededNano), limit: wait.shortfall.scope }
  return { question }
}

function remedy(wait: Wait, taskId: string, { runId, capNano }: RunView): string[] {
  const resume = `switchboard resume ${runId}`
  if (wait.kind === 'question') return [`switchboard answer ${taskId} "your answer"`]
  if (wait.kind === 'approval') {
    return [`switchboard answer ${taskId} approve [--edit TEXT]`, `switchboard answer ${taskId} refuse [--reason TEXT]`]
  }
  if (wait.kind === 'credential') return [resume]
  const { scope, agent, caller, neededNano } = wait.shortfall
  if (scope === 'caller') return [`switchboard token change ${JSON.stringify(caller)} --budget USD`, resume]
  if (scope === 'run') return [`${resume} --max-cost ${exactUsd(capNano + neededNano)}`]
  return [
    scope === 'wallet' ? `switchboard wallet TEAM ${agent} --add ${exactUsd(neededNano)}` : 'switchboard cap USD',
    resume,
  ]
}
