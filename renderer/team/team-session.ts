import { create } from 'zustand'
import { messageOf } from '../../agents/domain/refusal.ts'
import type { TeamFile, TeamListing } from '../../agents/domain/team-file.ts'
import type { AppInfo } from '../../main/rpc/contract.ts'
import { api } from '../api.ts'
import { keepListening } from '../run/keep-listening.ts'
import { clearSelection, showRightTab } from '../shell/selection.ts'
import { restoreUnsaved } from './rescue.ts'
import { flushTeam, isUnsaved, receiveFile, showTeam, useTeam } from './team-store.ts'

type TeamDialog = 'new' | 'open' | 'settings' | 'consent' | 'history' | 'data' | 'rename' | 'shortcuts'

interface Session {
  info: AppInfo | null
  started: boolean
  /** Why the first team did not open. */
  startError: string | null
  teams: TeamListing[]
  dialog: TeamDialog | null
}

export const useSession = create<Session>(() => ({
  info: null,
  started: false,
  startError: null,
  teams: [],
  dialog: null,
}))

let watching: AbortController | undefined

export function showDialog(dialog: TeamDialog | null): void {
  useSession.setState({ dialog })
}

export async function startSession(): Promise<void> {
  // The save status shows a failure.
  const saveNow = () => void flushTeam().catch(() => undefined)
  window.addEventListener('blur', saveNow)
  document.addEventListener('visibilitychange', saveNow)
  window.addEventListener('beforeunload', (event) => {
    saveNow()
    // Only a browser asks the user; Electron would silently refuse to close.
    if (useSession.getState().info?.host === 'browser' && isUnsaved(useTeam.getState())) event.preventDefault()
  })
  try {
    const info = await api.app.info()
    useSession.setState({ info })
    await openTeam(info.startPath)
  } catch (error) {
    useSession.setState({ startError: messageOf(error) })
  }
  useSession.setState({ started: true })
  await refreshTeams()
}

/** Enough of a path to tell two teams of the same name apart. */
export function shortPath(path: string): string {
  return path.split(/[\\/]/).slice(-2).join('/')
}

async function refreshTeams(): Promise<void> {
  useSession.setState({ teams: await api.teams.list() })
}

export function openTeam(path: string): Promise<void> {
  return switchTo(() => api.teams.open({ path }))
}

export function createTeam(name: string): Promise<void> {
  return switchTo(() => api.teams.create({ name }))
}

export async function chooseTeamFile(): Promise<void> {
  if (useSession.getState().info?.host !== 'desktop') return showDialog('open')
  const path = await api.teams.pick()
  if (path !== null) await openTeam(path)
}

/** Takes the open team off the list, and opens the next one that can be read. */
export function forgetTeam(path: string): Promise<void> {
  return switchTo(async () => {
    await api.teams.forget({ path })
    for (const other of await api.teams.list()) {
      const file = await api.teams.open({ path: other.path }).catch(() => null)
      if (file) return file
    }
    return null
  })
}

export async function agree({ path, consent }: TeamFile): Promise<void> {
  await receiveFile(await api.teams.consent({ path, items: consent.map((item) => item.text) }))
}

/** The team on screen keeps its undo history; any other is opened. */
export async function restoreVersion(path: string, id: number): Promise<void> {
  const isOpen = path === useTeam.getState().file?.path
  // Edits that cannot be saved, as when the file is gone, must not stand in the way. They come back as a conflict.
  if (isOpen) await flushTeam().catch(() => undefined)
  const restore = () => api.upkeep.restoreVersion({ path, id })
  if (!isOpen) return switchTo(restore)
  const file = await restore()
  await receiveFile(file)
  // A watch ends with its folder, which may have been gone.
  watchTeam(path)
  showDialog(file.consent.length > 0 ? 'consent' : null)
  await refreshTeams()
}

function watchTeam(path: string): void {
  watching?.abort()
  watching = new AbortController()
  void watch(path, watching.signal)
}

async function switchTo(load: () => Promise<TeamFile | null>): Promise<void> {
  await flushTeam()
  const file = await load()
  // The team on screen could still be edited while the other one loaded.
  await flushTeam()
  watching?.abort()
  clearSelection()
  // The first team keeps the tab that was remembered.
  if (useSession.getState().started) showRightTab('run')
  showTeam(file)
  useSession.setState({ startError: null, dialog: file?.consent.length ? 'consent' : null })
  if (file) {
    restoreUnsaved(file)
    watchTeam(file.path)
  }
  await refreshTeams()
}

function watch(path: string, signal: AbortSignal): Promise<void> {
  return keepListening(async () => {
    const changes = await api.teams.watch({ path }, { signal })
    // The file may have changed while nothing was watching it.
    await api.teams.open({ path }, { signal }).then(receiveFile, () => undefined)
    for await (const file of changes) await receiveFile(file)
  }, signal)
}
