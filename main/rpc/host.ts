import type { Serving } from '../server/serving.ts'

/** What the window's API needs of the program around it. */
export interface Host {
  kind: 'desktop' | 'browser'
  serving: Serving
  startPath?: string
  /** The system's file dialog, on the desktop only. Null if it was dismissed. */
  pick?: (what: 'team' | 'folder' | 'gguf' | 'backup' | 'new-backup') => Promise<string | null>
}
