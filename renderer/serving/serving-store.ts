import { create } from 'zustand'
import type { ServingOptions, ServingStatus } from '../../agents/domain/serving.ts'
import { api } from '../api.ts'
import { flushTeam, useTeam } from '../team/team-store.ts'

export const useServing = create<{ status: ServingStatus | null; dialogOpen: boolean }>(() => ({
  status: null,
  dialogOpen: false,
}))

async function load(): Promise<void> {
  useServing.setState({ status: await api.serving.status() })
}

export function showServing(dialogOpen: boolean): void {
  useServing.setState({ dialogOpen })
  void load().catch(console.error)
}

export async function startServing(options: ServingOptions): Promise<void> {
  await flushTeam()
  const path = useTeam.getState().file?.path
  // A start that fails may have stopped the server that ran before.
  if (path) await api.serving.start({ path, ...options }).finally(load)
}

export async function stopServing(): Promise<void> {
  useServing.setState({ status: await api.serving.stop() })
}

/** Where the open team is served. Undefined while it is not, even if another is. */
export function useServedHere() {
  const path = useTeam(({ file }) => file?.path)
  return useServing(({ status }) => (status?.now && status.now.path === path ? status.now : undefined))
}

void load().catch(console.error)
