import type { Problem } from './team-file.ts'

type Path = Problem['at']

const NAMES_LISTED = 24

export function error(at: Path, message: string, fix: string): Problem {
  return { severity: 'error', at, message, fix }
}

export function checkName(kind: 'agent' | 'tool', name: string, known: object, at: Path): Problem[] {
  if (Object.hasOwn(known, name)) return []
  const names = Object.keys(known)
  return [error(at, `There is no ${kind} "${name}".`, names.length ? suggest(name, names) : `Add it under "${kind}s".`)]
}

/** The fix for a name that is not among `known`: the nearest one, or else the list. */
export function suggest(name: string, known: readonly string[]): string {
  const plain = (text: string) => text.toLowerCase().replace(/[-_ ]/g, '')
  const typed = plain(name)
  let best: string | undefined
  let bestDistance = Math.min(3, Math.ceil(typed.length / 3)) + 1
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) > 4) continue
    const distance = editDistance(typed, plain(candidate))
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance]
  }
  if (best !== undefined) return `Did you mean "${best}"?`
  return `Use one of: ${known.slice(0, NAMES_LISTED).join(', ')}${known.length > NAMES_LISTED ? ', …' : '.'}`
}

/** Two swapped letters count as one slip. */
function editDistance(a: string, b: string): number {
  let older: number[] = []
  let last = Array.from({ length: b.length + 1 }, (_, index) => index)
  for (let i = 1; i <= a.length; i++) {
    const row = [i]
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? older[j - 2] : undefined
      const changed = (last[j - 1] ?? 0) + Number(a[i - 1] !== b[j - 1])
      row[j] = Math.min(changed, (last[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1, (swapped ?? Infinity) + 1)
    }
    ;[older, last] = [last, row]
  }
  return last[b.length] ?? 0
}
