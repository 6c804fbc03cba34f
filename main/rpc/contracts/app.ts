import { oc, type } from '@orpc/contract'

interface AppInfo {
  host: 'desktop' | 'browser'
  dataDir: string
  /** The team to show first: the one named on the command line, else the one last opened, else the sample. */
  startPath: string
  /** False where there is no keychain: a key then lasts until the program quits. */
  keychain: boolean
}

export const appContract = {
  info: oc.output(type<AppInfo>()),
}
