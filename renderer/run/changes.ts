import { api } from '../api.ts'
import { keepListening } from './keep-listening.ts'

const listeners = new Set<() => void>()

/** Calls `listener` when runs or money have changed, in this process or another. Returns the way to stop. */
export function onChanges(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function announceChange(): void {
  for (const listener of listeners) listener()
}

void keepListening(async () => {
  const changes = await api.runs.changes()
  // Whatever happened while the link was down was never announced.
  announceChange()
  for await (const _ of changes) announceChange()
})
