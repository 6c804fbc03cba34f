import { isDeepStrictEqual } from 'node:util'
import type { TeamDoc } from '../domain/team.ts'
import { counted } from '../domain/upkeep.ts'

const NAMES_SHOWN = 4
/** To lose more of a text than this in one save is a deletion, not a slip of typing put right. */
const DELETED_CHARS = 40
const SECTIONS = { agents: 'agent', models: 'model', tools: 'tool' } as const

/** Null stands for a file that cannot be read as a team, and undefined for no version at all. */
export function describeChanges(before: TeamDoc | null | undefined, after: TeamDoc | null): string[] {
  if (!after) return ['Cannot be read as a team']
  const size = counted(Object.keys(after.agents ?? {}).length, 'agent')
  if (!before) return [before === null ? `Readable again, with ${size}` : `A team of ${size}`]
  const settings = differing(before, after).filter((key) => !(key in SECTIONS))
  const changes = [
    ...Object.entries(SECTIONS).flatMap(([key, noun]) => {
      const section = key as keyof typeof SECTIONS
      return sectionChanges(noun, before[section] ?? {}, after[section] ?? {})
    }),
    ...(settings.length > 0 ? [`Changed the team’s ${listed(settings)}`] : []),
  ]
  return changes.length > 0 ? changes : ['Changed only comments or formatting']
}

function sectionChanges(noun: string, before: Record<string, object>, after: Record<string, object>): string[] {
  const groups: Record<string, string[]> = { Removed: [], Added: [], Changed: [], Moved: [] }
  for (const id of differing(before, after)) {
    const [was, is] = [before[id], after[id]]
    const fields = was && is ? differing(was, is).filter((field) => field !== 'position') : []
    const verb = !is ? 'Removed' : !was ? 'Added' : fields.length > 0 ? 'Changed' : 'Moved'
    groups[verb]?.push(fields.length > 0 ? `${id} (${listed(fields)})` : id)
  }
  return Object.entries(groups)
    .filter(([, names]) => names.length > 0)
    .map(([verb, names]) => `${verb} ${noun}${names.length > 1 ? 's' : ''} ${listed(names)}`)
}

function differing(before: object, after: object): string[] {
  const keys = Object.keys({ ...before, ...after })
  return keys.filter((key) => !isDeepStrictEqual(Reflect.get(before, key), Reflect.get(after, key)))
}

function listed(names: string[]): string {
  const more = names.length - NAMES_SHOWN
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

/** Whether an edit took away a field, an item of a list, or a good piece of a text. */
export function deletes(before: unknown, after: unknown): boolean {
  if (after === undefined) return before !== undefined
  if (typeof before === 'string' && typeof after === 'string') return lostChars(before, after) > DELETED_CHARS
  if (typeof before !== 'object' || before === null) return false
  if (typeof after !== 'object' || after === null) return true
  return Object.entries(before).some(([key, value]) => deletes(value, Reflect.get(after, key)))
}

function lostChars(before: string, after: string): number {
  const shorter = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (head < shorter && before[head] === after[head]) head++
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  return before.length - head - tail
}
