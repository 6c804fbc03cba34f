import { showNotice } from '../ui/toast.tsx'
import { keep, kept } from './keepsakes.ts'

const NOTE = 'restart-note'

/** Starts the desktop app again. The next window shows `note`, which there is no time to read in this one. */
export function restartApp(note?: string): void {
  keep(NOTE, note)
  globalThis.desktop?.restart()
}

export function showRestartNote(): void {
  const note = kept<string>(NOTE)
  keep(NOTE, undefined)
  if (note) showNotice(note, { lasting: true })
}
