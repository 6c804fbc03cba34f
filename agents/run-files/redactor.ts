import { KEY_SHAPE, keysIn } from '../domain/known-keys.ts'
import { MAX_RUN_FILE_NESTING } from '../domain/run-file.ts'
import { SECRET_NAME } from '../domain/schema-fields.ts'
import { literalPattern } from '../domain/wire.ts'

export const REMOVED = '[removed]'

/** What must not leave this machine. `folders` gives each absolute path the words that stand in for it. */
export interface Private {
  secrets: string[]
  folders: Map<string, string>
}

interface Cut {
  from: number
  to: number
  by: string
}

/** `by` says what replaces a match, or that it stays. */
type Rule = [pattern: RegExp, by: (match: RegExpExecArray) => string | false]

const BY_SHAPE: Rule[] = [
  [/(?<=:\/\/)[^\s/@"]{1,500}(?=@)/g, () => REMOVED],
  [/(?<=[?&]([\w.-]{1,60})=)[^\s&#?"'<>)\\]+/g, ([, name = '']) => SECRET_NAME.test(name) && REMOVED],
  [/(?<=\bBearer )[\w.~+/=-]{16,}/g, () => REMOVED],
  [KEY_SHAPE, () => REMOVED],
]

const spellings = (text: string) => [text, JSON.stringify(text).slice(1, -1), encodeURIComponent(text.toWellFormed())]
const anyOf = (texts: string[]) =>
  [...new Set(texts)]
    .sort((a, b) => b.length - a.length)
    .map(literalPattern)
    .join('|') || '(?!)'

/** Takes out of text the values that are known to be private, and whatever has the shape of a credential. */
export class Redactor {
  readonly #rules: Rule[]
  readonly #secrets: string[]

  constructor({ secrets, folders }: Private) {
    const names = new Map(
      [...folders].flatMap(([path, name]) =>
        [...spellings(path), encodeURI(path.toWellFormed().replaceAll('\\', '/'))].map((form) => [form, name] as const),
      ),
    )
    this.#secrets = secrets
    this.#rules = [
      [new RegExp(anyOf(secrets.flatMap(spellings)), 'g'), () => REMOVED],
      [new RegExp(`(?<![\\w.])(?:${anyOf([...names.keys()])})(?![\\w-])`, 'g'), ([path]) => names.get(path) ?? REMOVED],
      ...BY_SHAPE,
    ]
  }

  text(text: string): string {
    return this.stream([text]).join('')
  }

  /** The pieces of one text, each less its share of what is private, even where that straddles several. */
  stream(pieces: string[]): string[] {
    const whole = pieces.join('')
    const cuts = this.#cuts(whole)
    if (cuts.length === 0) return pieces
    let [next, read, end] = [0, 0, 0]
    return pieces.map((piece) => {
      end += piece.length
      let kept = ''
      for (let cut = cuts[next]; cut && cut.from < end; cut = cuts[++next]) {
        if (cut.from >= read) kept += whole.slice(read, cut.from) + cut.by
        read = Math.max(read, cut.to)
      }
      kept += whole.slice(read, end)
      read = Math.max(read, end)
      return kept
    })
  }

  holdsSecret(bytes: Buffer): boolean {
    return this.#secrets.some((secret) => bytes.includes(secret)) || keysIn(bytes.toString('latin1')).length > 0
  }

  #cuts(text: string): Cut[] {
    const cuts: Cut[] = []
    for (const [pattern, replace] of this.#rules) {
      for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
        const by = replace(match)
        if (by) cuts.push({ from: match.index, to: pattern.lastIndex, by })
      }
    }
    return cuts.sort((a, b) => a.from - b.from || b.to - a.to)
  }
}

/**
 * A copy with `change` applied to its texts. Where `spared` is given, the value has a schema: its keys stay as they
 * are, and so do the fields named there.
 */
export function mapTexts<Value>(
  value: Value,
  change: (text: string, field?: string) => string,
  spared?: ReadonlySet<string>,
): Value {
  const copy = (inner: unknown, depth: number, fixed?: ReadonlySet<string>, within?: string): unknown => {
    if (typeof inner === 'string') return change(inner, within)
    if (typeof inner !== 'object' || inner === null) return inner
    if (depth > MAX_RUN_FILE_NESTING - 10) return '[nested too deeply]'
    if (Array.isArray(inner)) return inner.map((item) => copy(item, depth + 1, fixed))
    return Object.fromEntries(
      Object.entries(inner).map(([name, field]) => {
        if (!fixed) return [change(name), copy(field, depth + 1, undefined, name)]
        const isWord = [field].flat().every((item) => typeof item === 'string')
        if (isWord && fixed.has(name)) return [name, field]
        return [name, copy(field, depth + 1, FREE_FORM.has(name) ? undefined : fixed, name)]
      }),
    )
  }
  return copy(value, 0, spared) as Value
}

/** Fields of facts and teams that hold any JSON. */
const FREE_FORM = new Set(['data', 'args'])
