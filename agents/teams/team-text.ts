import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { messageOf, Refusal } from '../domain/refusal.ts'
import type { Problem } from '../domain/team-file.ts'

export const MAX_TEAM_BYTES = 2_000_000

/** A team file's text and the hash that a save must name. With a `problem`, the text is not to be parsed. */
export function readTeamText(path: string): { text: string; revision: string; problem?: Problem } {
  try {
    const stats = statSync(path)
    if (!stats.isFile()) throw new Error(stats.isDirectory() ? 'it is a folder' : 'it is not a plain file')
    if (stats.size > MAX_TEAM_BYTES) {
      const message = `The file is over ${MAX_TEAM_BYTES / 1e6} MB, the limit for a team.`
      const problem = errorAt(1, message, 'Check that this is the team file. Keep data in files beside it.')
      return { text: '', revision: `${stats.size}-${stats.mtimeMs}`, problem }
    }
    const bytes = readFileSync(path)
    const text = bytes.toString('utf8')
    const revision = createHash('sha256').update(bytes).digest('hex').slice(0, 32)
    if (isUtf8(bytes)) return { text, revision }
    const line = text.slice(0, text.indexOf('\uFFFD')).split('\n').length
    return { text, revision, problem: errorAt(line, 'The file is not UTF-8 text.', 'Save it with the encoding UTF-8.') }
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : messageOf(cause)
    const message = `Cannot read the team file ${path}: ${reason}. Give the path of a team's YAML file.`
    throw new Refusal('not-found', message, { cause })
  }
}

export function errorAt(line: number, message: string, fix: string): Problem {
  return { severity: 'error', at: [], line, message, fix }
}
