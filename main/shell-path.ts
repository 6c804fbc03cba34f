import { delimiter } from 'node:path'

/**
 * An app that is started from the dock or a launcher has the system's bare PATH, without the `npx` or `uvx` that most
 * MCP servers are started by. This adds the folders that the user's shell has.
 */
export async function adoptShellPath(): Promise<void> {
  if (!process.versions.electron || process.platform === 'win32' || process.env.TERM) return
  const { shellPath } = await import('shell-path')
  const folders = [await shellPath(), process.env.PATH].flatMap((path) => (path ? path.split(delimiter) : []))
  process.env.PATH = [...new Set(folders)].join(delimiter)
}
