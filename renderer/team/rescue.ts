import type { TeamDoc } from '../../agents/domain/team.ts'
import type { TeamFile } from '../../agents/domain/team-file.ts'
import { isSameValue } from './fields.ts'
import { editTeam, isUnsaved, useTeam } from './team-store.ts'

/** Edits that were unsaved when the window closed, and the revision that they build on. */
interface Rescued {
  revision: string
  doc: TeamDoc
}

const storageKey = (path: string) => `unsaved:${path}`

/** A closing window cannot wait for a save, so what is unsaved is also put where the next start finds it. */
export function stashUnsaved(): void {
  const state = useTeam.getState()
  if (!state.file || !state.doc || !isUnsaved(state)) return
  const rescued: Rescued = { revision: state.file.revision, doc: state.doc }
  localStorage.setItem(storageKey(state.file.path), JSON.stringify(rescued))
}

/** Call with the file that has just been put on screen. */
export function restoreUnsaved(file: TeamFile): void {
  const text = localStorage.getItem(storageKey(file.path))
  if (!text) return
  localStorage.removeItem(storageKey(file.path))
  const { revision, doc }: Rescued = JSON.parse(text)
  if (isSameValue(doc, file.doc)) return
  if (revision === file.revision) editTeam(() => doc)
  else useTeam.setState({ file: { ...file, revision }, doc, conflict: file })
}
