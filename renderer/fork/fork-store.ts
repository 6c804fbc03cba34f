import { create } from 'zustand'
import type { Fork } from '../../agents/domain/fork.ts'
import { api } from '../api.ts'
import { pause, useImported } from '../replay/replay-store.ts'
import { showRun } from '../run/run-store.ts'
import { showRightTab } from '../shell/selection.ts'
import { flushTeam } from '../team/team-store.ts'
import type { ForkPlace } from './fork-place.ts'

/** Where the fork dialog is open. */
export const useFork = create<{ place: ForkPlace | null }>(() => ({ place: null }))

export const useCanFork = () => !useImported()

export function openFork(place: ForkPlace): void {
  pause()
  useFork.setState({ place })
}

export function closeFork(): void {
  useFork.setState({ place: null })
}

export async function startFork(fork: Fork): Promise<void> {
  await follow(() => api.runs.fork(fork))
  closeFork()
}

export function retryTask(taskId: string): Promise<void> {
  return follow(() => api.runs.retry({ taskId }))
}

async function follow(start: () => Promise<{ runId: string }>): Promise<void> {
  // Today's settings and models are read from the file.
  await flushTeam()
  showRun((await start()).runId)
  showRightTab('run')
}
