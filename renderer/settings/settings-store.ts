import { create } from 'zustand'
import type { Settings } from '../../agents/domain/reports.ts'
import { api } from '../api.ts'
import { onChanges } from '../run/changes.ts'

/** What the model dialog saves to. With neither field, the user's default model. */
export interface ModelTarget {
  /** A key of the team's `models`, to edit. Empty for a new one. */
  teamModel?: string
  /** The agent that gets the model once it is saved. */
  forAgent?: string
}

interface SettingsState {
  settings: Settings | null
  /** The list of models, or the form for one. `fromList` says that closing the form leads back to the list. */
  dialog: { kind: 'list' } | { kind: 'model'; target: ModelTarget; fromList: boolean } | null
}

export const useSettings = create<SettingsState>(() => ({ settings: null, dialog: null }))

export function openModelDialog(target: ModelTarget = {}): void {
  useSettings.setState(({ dialog }) => ({ dialog: { kind: 'model', target, fromList: dialog?.kind === 'list' } }))
}

export function openModelList(): void {
  useSettings.setState({ dialog: { kind: 'list' } })
}

export function closeDialog(): void {
  useSettings.setState(({ dialog }) => ({
    dialog: dialog?.kind === 'model' && dialog.fromList ? { kind: 'list' } : null,
  }))
}

export async function saveSettings(change: Parameters<typeof api.settings.set>[0]): Promise<void> {
  useSettings.setState({ settings: await api.settings.set(change) })
}

async function load(): Promise<void> {
  const settings = await api.settings.get()
  if (JSON.stringify(settings) !== JSON.stringify(useSettings.getState().settings)) useSettings.setState({ settings })
}

// Another process that shares the data folder may change them.
onChanges(() => void load().catch(console.error))
void load().catch(console.error)
