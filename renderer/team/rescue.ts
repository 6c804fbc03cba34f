import type { TeamDoc } from '../../agents/domain/team.ts'
import type { TeamFile } from '../../agents/domain/team-file.ts'
import { keep, kept } from '../connection/keepsakes.ts'
import { isSameValue } from './fields.ts'
import { editTeam, isUnsaved, useTeam } from './team-store.ts'

/** Edits that were unsaved when the window closed, and the revision that they build on. */
interface Rescued {
  revision: string
  doc: TeamDoc
}

const storageKey = (path: string) => `unsaved:${path}`

/** A page that closes or crashes cannot wait for a save, so what is unsaved is also put where the next one finds it. */
useTeam.subscribe((state, before) => {
  const { file, doc } = state
  if (!file || !doc) return
  if (isUnsaved(state)) keep(storageKey(file.path), { revision: file.revision, doc } satisfies Rescued)
  else if (isUnsaved(before) && file.path === before.file?.path) keep(storageKey(file.path), undefined)
})

/** Call with the file that has just been put on screen. */
export function restoreUnsaved(file: TeamFile): void {
  const rescued = kept<Rescued>(storageKey(file.path))
  if (!rescued) return
  keep(storageKey(file.path), undefined)
  const { revision, doc } = rescued
  if (isSameValue(doc, file.doc)) return
  if (revision === file.revision) editTeam(() => doc)
  else useTeam.setState({ file: { ...file, revision }, doc, conflict: file })
}
