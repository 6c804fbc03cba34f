import { type ItemOf, needs } from '../../agents/domain/inbox.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { api } from '../api.ts'

type Shortfall = ItemOf<'funds'>['wait']['shortfall']

/** Resumes every run, on show or not, that waits for money which has now come. The oldest goes first. */
async function wake(isMet: (shortfall: Shortfall, teamPath: string) => boolean): Promise<void> {
  const items = await api.inbox.list({ audience: 'owner', limit: Number.MAX_SAFE_INTEGER })
  const waiting = items.filter((item) => needs(item, 'funds') && isMet(item.wait.shortfall, item.teamPath))
  for (const runId of new Set(waiting.map((item) => item.runId))) await api.runs.resume({ runId })
}

export function wakeForWallet(path: string, agent: string): Promise<void> {
  return wake((short, teamPath) => short.scope === 'wallet' && short.agent === agent && teamPath === path)
}

export function wakeForMonthlyCap(): Promise<void> {
  return wake(({ scope }) => scope === 'folder')
}

export function wakeForCaller(name: string): Promise<void> {
  return wake(({ scope, caller = '' }) => scope === 'caller' && (callerNameOf(caller) ?? caller) === name)
}
