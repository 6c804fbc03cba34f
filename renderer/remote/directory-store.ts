import { create } from 'zustand'
import type { CardReport, Dialect, DirectoryEntry } from '../../agents/domain/remote.ts'
import { api } from '../api.ts'
import type { Slot } from '../settings/use-typed-secret.ts'
import type { Point } from '../team/agent-edits.ts'

interface DirectoryState {
  entries: DirectoryEntry[]
  /** By address, from the cards that the user has asked to see. */
  dialects: Record<string, Dialect | undefined>
  /** The dialog that adds an outside agent. `place` is where on the canvas it was asked for. */
  adding: { place?: Point } | null
}

export const useDirectory = create<DirectoryState>(() => ({ entries: [], dialects: {}, adding: null }))

async function load(): Promise<void> {
  useDirectory.setState({ entries: await api.directory.list() })
}

export function showRemoteDialog(adding: DirectoryState['adding']): void {
  useDirectory.setState({ adding })
}

export function saveEntry(entry: DirectoryEntry): Promise<void> {
  return api.directory.save(entry).then(load)
}

export function removeEntry(url: string): Promise<void> {
  return api.directory.remove({ url }).then(load)
}

export async function inspectCard(url: string): Promise<CardReport> {
  const report = await api.directory.inspect({ url })
  useDirectory.setState(({ dialects }) => ({ dialects: { ...dialects, [url]: report.chosen?.dialect } }))
  return report
}

/** As far as it is known without asking: opening a team file must fetch nothing. */
export function useKnownDialect(url: string): Dialect | undefined {
  return useDirectory(({ dialects, entries }) => dialects[url] ?? entries.find((entry) => entry.url === url)?.dialect)
}

export function tokenSlot(url: string): Slot {
  return { has: () => api.directory.hasToken({ url }), set: (token) => api.directory.setToken({ url, token }) }
}

void load().catch(console.error)
