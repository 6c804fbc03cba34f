import type { Serving } from '../server/serving.ts'

/** What the window's API needs of the program around it. */
export interface Host {
  kind: 'desktop' | 'browser'
  serving: Serving
  /** The team to show first, until one has been opened. */
  startPath?: string
  /** The system's file dialog, on the desktop only. Null if it was dismissed. */
  pick?: (what: 'team' | 'folder' | 'gguf' | 'backup' | 'new-backup') => Promise<string | null>
}
