import { IMPORTED_PREFIX, type ImportResult } from '../domain/run-file.ts'
import type { Files } from '../store/files.ts'
import { timeOrderedId } from '../store/ids.ts'
import type { Store } from '../store/store.ts'
import { PROMPT_CHARS, type RunTable } from '../tasks/run-table.ts'
import type { TeamVersions } from '../teams/team-versions.ts'
import type { RunFile } from './read-run-file.ts'

export interface StoreParts {
  store: Store
  files: Files
  runs: RunTable
  versions: TeamVersions
}

/** One write. It adds no task, step or ledger entry, so there is nothing to wake, to remember or to count. */
export function storeRunFile({ store, files, runs, versions }: StoreParts, file: RunFile): ImportResult {
  const { start, agent, state, capNano, at: endedAt } = file.outline.summary
  const teamId = IMPORTED_PREFIX + start.fact.teamId
  const contextId = IMPORTED_PREFIX + file.digest
  return store.write(() => {
    const known = store
      .sql<{ runId: string }>('select id as runId from runs where team_id = ? and context_id = ?')
      .get(teamId, contextId)
    if (known) return { runId: known.runId, known: true }

    const runId = timeOrderedId()
    const started = { ...start.fact, teamId, contextId, prompt: start.fact.prompt.slice(0, PROMPT_CHARS) }
    const teamHash = versions.keep({ id: teamId, path: contextId, team: file.team })
    const times = { workedMs: 0, startedAt: start.row.at, endedAt, importedAt: Date.now() }
    const ids = { runId, teamHash, rootTaskId: start.row.taskId, owner: null, forkedFrom: null }
    runs.insert({ ...started, ...ids, ...times, agent, state, capNano })
    for (const bytes of file.files) files.add(bytes, 'A file in this run', '')

    const insert = store.sql(
      'insert into journal (at, run_id, task_id, fact, envelope, carriage, body) values (?, ?, ?, ?, ?, ?, ?)',
    )
    const seqs: number[] = []
    for (const row of file.outline.rows) {
      const { at, taskId, envelope, carriage, body } = row
      const head = envelope && { ...envelope, requestSeq: envelope.requestSeq && seqs[envelope.requestSeq - 1] }
      const fact = row === start.row ? JSON.stringify(started) : row.fact
      seqs.push(Number(insert.run(at, runId, taskId, fact, JSON.stringify(head), carriage, body).lastInsertRowid))
    }
    return { runId, known: false }
  })
}
