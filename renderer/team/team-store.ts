import { temporal } from 'zundo'
import { create } from 'zustand'
import { messageOf } from '../../agents/domain/refusal.ts'
import type { TeamDoc } from '../../agents/domain/team.ts'
import type { Problem, TeamFile } from '../../agents/domain/team-file.ts'
import { api } from '../api.ts'
import { colorTeam } from '../ui/agent-color.ts'

const SAVE_DELAY_MS = 300
const BURST_GAP_MS = 1000

interface TeamState {
  /** The file as last read or written. While its own `doc` is null, the team cannot be edited. */
  file: TeamFile | null
  /** The team on screen: the file's, with any unsaved edits, or the last good one while the file is broken. */
  doc: TeamDoc | null
  /** The `doc` that needs no saving. */
  cleanDoc: TeamDoc | null
  saveError: string | null
  /** The file as something else changed it while there were unsaved edits. Nothing is saved until the user chooses. */
  conflict: TeamFile | null
  /** The team of a run that is being replayed. It is drawn in place of `doc`, and meanwhile nothing can be edited. */
  past: TeamDoc | null
}

const NO_TEAM = { file: null, doc: null, cleanDoc: null, saveError: null, conflict: null }

export const useTeam = create<TeamState>()(
  temporal((): TeamState => ({ ...NO_TEAM, past: null }), {
    partialize: ({ doc }) => ({ doc }),
    equality: (a, b) => a.doc === b.doc,
    limit: 200,
  }),
)

useTeam.subscribe((now, before) => {
  const agents = shownDoc(now)?.agents
  if (agents !== shownDoc(before)?.agents) colorTeam(Object.keys(agents ?? {}))
})

let saveTimer: ReturnType<typeof setTimeout> | undefined
let saving: Promise<void> | undefined
let lastBurst: { name: string; at: number } | undefined

/** The open team's file. Empty if none is open. */
export function teamPath(): string {
  return useTeam.getState().file?.path ?? ''
}

export function shownDoc({ doc, past }: TeamState): TeamDoc | null {
  return past ?? doc
}

export function useShownDoc<Slice>(pick: (doc: TeamDoc | null) => Slice): Slice {
  return useTeam((state) => pick(shownDoc(state)))
}

export function showPastTeam(past: TeamDoc | null): void {
  useTeam.setState({ past })
}

export function isEditable({ file, past }: TeamState): boolean {
  return Boolean(file?.doc) && !past
}

export function isUnsaved({ doc, cleanDoc }: TeamState): boolean {
  return doc !== cleanDoc
}

/** Whether the user has agreed to all that the team on screen does. That is known only once it is saved. */
export function isAgreed(state: TeamState): boolean {
  return isEditable(state) && !isUnsaved(state) && state.file?.consent.length === 0
}

/** One agent's problems, as of the last save. */
export function problemsOf({ file }: TeamState, agentId: string): Problem[] {
  return file?.problems.filter(({ at }) => at[0] === 'agents' && at[1] === agentId) ?? []
}

/** Edits that follow each other closely under one `burst` name, such as typing in one field, are one undo step. */
export function editTeam(change: (doc: TeamDoc) => TeamDoc, burst?: string): void {
  const state = useTeam.getState()
  if (!state.doc || !isEditable(state)) return
  const doc = change(state.doc)
  if (doc === state.doc) return
  const history = useTeam.temporal.getState()
  if (lastBurst && lastBurst.name === burst && Date.now() - lastBurst.at < BURST_GAP_MS) history.pause()
  useTeam.setState({ doc })
  history.resume()
  lastBurst = burst === undefined ? undefined : { name: burst, at: Date.now() }
  saveSoon()
}

export function travel(direction: 'undo' | 'redo'): void {
  if (!isEditable(useTeam.getState())) return
  lastBurst = undefined
  useTeam.temporal.getState()[direction]()
  saveSoon()
}

/** Finishes any pending save. Rejects if edits remain unsaved, so that nothing goes on with a stale file. */
export async function flushTeam(): Promise<void> {
  await save()
  const { conflict, saveError } = useTeam.getState()
  if (conflict) throw new Error('The team file was changed elsewhere. Choose which version to keep, above the canvas.')
  if (saveError) throw new Error(`The team is not saved. ${saveError}`)
}

/** Puts another team on screen, with a history of its own. */
export function showTeam(file: TeamFile | null): void {
  const doc = file?.doc ?? null
  lastBurst = undefined
  useTeam.setState({ ...NO_TEAM, file, doc, cleanDoc: doc })
  useTeam.temporal.getState().clear()
}

/** Takes in the file after something other than a save has changed it or its consent. */
export async function receiveFile(file: TeamFile): Promise<void> {
  if (saving) {
    // There is no telling whether this news is older or newer than the save in flight.
    await saving
    return receiveFile(await api.teams.open({ path: file.path }))
  }
  const state = useTeam.getState()
  if (file.path !== state.file?.path) return
  if (file.revision === state.file.revision) {
    useTeam.setState({ file, conflict: null })
    saveSoon()
  } else if (isUnsaved(state)) useTeam.setState({ conflict: file })
  else adopt(file)
}

/** Either way, the other version is one undo away. */
export function resolveConflict(keep: 'mine' | 'theirs'): void {
  const { conflict, doc: mine } = useTeam.getState()
  if (!conflict) return
  adopt(conflict)
  if (keep === 'theirs' || !mine || !conflict.doc) return
  useTeam.setState({ doc: mine })
  saveSoon()
}

/** Gives up on edits that cannot be saved. Undo brings them back. */
export function discardEdits(): void {
  useTeam.setState(({ cleanDoc }) => ({ doc: cleanDoc, saveError: null }))
}

function adopt(file: TeamFile): void {
  const before = useTeam.getState().doc
  const doc = file.doc ?? before
  lastBurst = undefined
  useTeam.setState({ ...NO_TEAM, file, doc, cleanDoc: doc })
  if (!before) useTeam.temporal.getState().clear()
}

function saveSoon(): void {
  clearTimeout(saveTimer)
  saveTimer = setTimeout(save, SAVE_DELAY_MS)
}

function save(): Promise<void> {
  clearTimeout(saveTimer)
  saving ??= writeEdits()
    .then(() => null, messageOf)
    .then((saveError) => {
      saving = undefined
      useTeam.setState({ saveError })
    })
  return saving
}

async function writeEdits(): Promise<void> {
  for (;;) {
    const { file, doc, cleanDoc, conflict } = useTeam.getState()
    if (!file || !doc || doc === cleanDoc || conflict) return
    try {
      const saved = await api.teams.save({ path: file.path, revision: file.revision, doc })
      useTeam.setState({ file: saved, cleanDoc: doc })
    } catch (error) {
      if (!(error instanceof Error && 'code' in error && error.code === 'conflict')) throw error
      useTeam.setState({ conflict: await api.teams.open({ path: file.path }) })
    }
  }
}
