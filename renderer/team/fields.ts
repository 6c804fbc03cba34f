import { type TeamDoc, teamSchema } from '../../agents/domain/team.ts'

/** Sets the given fields and removes those given as undefined. Gives back the same object where nothing changes. */
export function withFields<Target extends object>(target: Target, fields: Partial<Target>): Target {
  const before = new Map(Object.entries(target))
  const changed = Object.entries(fields).filter(([key, value]) => !isSameValue(before.get(key), value))
  if (changed.length === 0) return target
  const entries = [...new Map([...before, ...changed])].filter(([, value]) => value !== undefined)
  return Object.fromEntries(entries) as Target
}

/** Undefined for an empty list or map, which a file leaves out. */
export function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.keys(value).length > 0 ? value : undefined
}

/** Deep equality of JSON values, whatever the order of their keys. */
export function isSameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false
  const others = new Map(Object.entries(b))
  const entries = Object.entries(a)
  return entries.length === others.size && entries.every(([key, value]) => isSameValue(value, others.get(key)))
}

/** Why this could not be saved as a team file, and where. */
export function shapeFault(doc: TeamDoc): { message: string; path: PropertyKey[] } | undefined {
  const issue = teamSchema.safeParse(doc, {
    error: (raw) => {
      if (raw.code === 'invalid_type' && raw.expected === 'int') return 'give a whole number'
      if (raw.code === 'invalid_type' && raw.expected === 'number')
        return 'give a number, in digits with a decimal point'
      if (raw.code === 'too_big')
        return `give at most ${raw.maximum.toLocaleString('en-US')}${raw.origin === 'string' ? ' characters' : ''}`
      if (raw.code === 'invalid_key') return raw.issues[0]?.message
      if (raw.code !== 'too_small') return undefined
      return raw.origin === 'string'
        ? 'fill this in'
        : `give ${raw.inclusive ? 'at least' : 'more than'} ${raw.minimum}`
    },
  }).error?.issues[0]
  return issue && { message: `${issue.message.replace(/^./, (first) => first.toUpperCase())}.`, path: issue.path }
}

/** Undefined for no text, and NaN for what is not plainly a number: "1,5" could be 1.5 or 15. */
export function parseNumber(text: string): number | undefined {
  const digits = text.trim().replace(/^\$/, '')
  if (text.trim() === '') return undefined
  return /^-?(\d+\.?\d*|\.\d+|\d{1,3}(,\d{3})+\.\d*)$/.test(digits) ? Number(digits.replaceAll(',', '')) : Number.NaN
}

export function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || [])
}
