import { create } from 'zustand'
import { api } from '../api.ts'
import { keepListening } from '../run/keep-listening.ts'

/** Why the workbench has stopped all work, if it has. */
export const useStorageFailure = create<string | null>(() => null)

// The feed starts over with a server that has been started again.
void keepListening(async () => {
  for await (const failure of await api.inbox.storageFailure()) useStorageFailure.setState(failure, true)
})
