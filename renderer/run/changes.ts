import { api } from '../api.ts'
import { coalesce, keepListening, pause } from './keep-listening.ts'

const CALM_MS = 1000
const BURST = 10

const listeners = new Set<() => void>()

/** Calls `listener` when runs or money have changed, in this process or another. Returns the way to stop. */
export function onChanges(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function announceChange(): void {
  for (const listener of listeners) listener()
}

let streak = 0
let heardAt = 0

/** Every panel reloads on a change, so changes that keep coming, as from a busy caller, are told once a second. */
const announcePaced = coalesce(async () => {
  announceChange()
  if (streak > BURST) await pause(CALM_MS)
})

void keepListening(async () => {
  const changes = await api.runs.changes()
  // Whatever happened while the link was down was never announced.
  announceChange()
  for await (const _ of changes) {
    streak = Date.now() - heardAt < CALM_MS / 2 ? streak + 1 : 0
    heardAt = Date.now()
    announcePaced()
  }
})
