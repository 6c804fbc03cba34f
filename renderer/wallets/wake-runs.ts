import { needs } from '../../agents/domain/inbox.ts'
import { api } from '../api.ts'

/** Resumes every run of that team, on show or not, that waits for the agent's wallet. The oldest goes first. */
export async function wakeRuns(path: string, agent: string): Promise<void> {
  const items = await api.inbox.list({ audience: 'owner', limit: Number.MAX_SAFE_INTEGER })
  const waiting = items.filter((item) => {
    if (item.teamPath !== path || !needs(item, 'funds')) return false
    return item.wait.shortfall.scope === 'wallet' && item.wait.shortfall.agent === agent
  })
  for (const runId of new Set(waiting.map((item) => item.runId))) await api.runs.resume({ runId })
}
