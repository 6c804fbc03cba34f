import { create } from 'zustand'
import { useSelection } from '../shell/selection.ts'
import { showNotice } from '../ui/toast.tsx'
import { type Clipping, clipAgents, type Point } from './agent-edits.ts'
import { enterTeam, leaveTeam } from './clipping-paths.ts'
import { deleteSelection, insertAndSelect } from './commands.ts'
import { shownPlaces } from './shown-places.ts'
import { flushTeam, isAgreed, teamPath, useTeam } from './team-store.ts'

const COPY_OFFSET = 36

/** `path` is the team that it came from, and `agreed` whether the user has agreed to what that team does. */
export const useClipboard = create<{ clipping: Clipping; path: string; agreed: boolean } | null>(() => null)

function clipSelection(): Clipping | undefined {
  const { doc, past } = useTeam.getState()
  if (past) return undefined
  const selected = new Set(useSelection.getState().agentIds)
  const places = doc ? [...shownPlaces(doc)].filter(([id]) => selected.has(id)) : []
  return doc && places.length > 0 ? clipAgents(doc, new Map(places)) : undefined
}

export function copySelection(): void {
  const clipping = clipSelection()
  if (!clipping) return
  const { doc } = useTeam.getState()
  const copied = { clipping, path: teamPath(), agreed: isAgreed(useTeam.getState()) }
  useClipboard.setState(copied, true)
  if (copied.agreed) return
  // An edit that is not saved yet, such as an undo, may have brought back something that still needs consent.
  const stop = useTeam.subscribe(({ file, cleanDoc }) => {
    if (cleanDoc === doc) copied.agreed = Boolean(file?.doc) && file?.consent.length === 0
  })
  void flushTeam().then(stop, stop)
}

export function cutSelection(): void {
  if (useSelection.getState().agentIds.length === 0) return
  copySelection()
  deleteSelection()
}

export function canPaste(): boolean {
  return useClipboard.getState() !== null
}

/** `place` is where the top left corner of what was copied goes. */
export function paste(place?: Point): void {
  const clipboard = useClipboard.getState()
  if (!clipboard) return
  // What is entered in the window counts as agreed to, so a paste must not carry a tool, module or key past the consent step.
  const { clipping, path, agreed } = clipboard
  const isHome = path === teamPath()
  if (!agreed && !isHome) {
    showNotice(
      'These agents come from a team that you have not agreed to yet. Agree to it there, then copy them again.',
    )
    return
  }
  insertCopy(isHome ? clipping : enterTeam(leaveTeam(clipping, path), teamPath()), place)
}

export function duplicateSelection(): void {
  const clipping = clipSelection()
  if (clipping) insertCopy(clipping)
}

function insertCopy(clipping: Clipping, place?: Point): void {
  const points = Object.values(clipping.agents).map(({ position }): Point => position ?? [0, 0])
  insertAndSelect(clipping, (doc) => {
    if (place) return [place[0] - Math.min(...points.map(([x]) => x)), place[1] - Math.min(...points.map(([, y]) => y))]
    const taken = new Set([...shownPlaces(doc).values()].map(String))
    let offset = 0
    while (points.some(([x, y]) => taken.has(String([x + offset, y + offset])))) offset += COPY_OFFSET
    return [offset, offset]
  })
}
