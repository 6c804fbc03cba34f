import { type ParsedTeam, parseTeam } from './parse-team.ts'

/** A save meets two texts: the file as it was, and as it becomes. */
const REMEMBERED = 2

/**
 * `parseTeam` for one who meets the same text again and again: a save checks, patches, keeps and reads back the file,
 * and then its watcher looks. Each caller gets values of its own to change; the YAML document is shared, to be read.
 */
export function rememberingParser(): typeof parseTeam {
  const recent = new Map<string, ParsedTeam>()
  return (text) => {
    const parsed = recent.get(text) ?? parseTeam(text)
    recent.delete(text)
    recent.set(text, parsed)
    if (recent.size > REMEMBERED) recent.delete(recent.keys().next().value ?? '')
    const { doc, team, problems } = parsed
    return { ...parsed, ...structuredClone({ doc, team, problems }) }
  }
}
