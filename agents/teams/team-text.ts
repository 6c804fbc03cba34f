import { createHash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { messageOf, Refusal } from '../domain/refusal.ts'

export const MAX_TEAM_BYTES = 2_000_000

/** A team file's text and the hash that a save must name. `text` is null for a file past the size limit. */
export function readTeamText(path: string): { text: string | null; revision: string } {
  try {
    const stats = statSync(path)
    if (!stats.isFile()) throw new Error(stats.isDirectory() ? 'it is a folder' : 'it is not a plain file')
    if (stats.size > MAX_TEAM_BYTES) return { text: null, revision: `${stats.size}-${stats.mtimeMs}` }
    const bytes = readFileSync(path)
    return { text: bytes.toString('utf8'), revision: createHash('sha256').update(bytes).digest('hex').slice(0, 32) }
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : messageOf(cause)
    throw new Refusal(
      'not-found',
      `Cannot read the team file ${path}: ${reason}. Give the path of a team's YAML file.`,
      {
        cause,
      },
    )
  }
}
