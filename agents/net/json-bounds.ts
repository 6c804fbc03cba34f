/** What JSON from another program may be. Its size in bytes says little: 32 MB of `{},` parse into 700 MB. */
export const MAX_JSON_DEPTH = 100
export const MAX_JSON_VALUES = 2_000_000

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}')

/** Completes "It …" if this text is past a bound. It looks before anything is built, and leaves syntax to the parser. */
export function excessIn(text: string, maxDepth = MAX_JSON_DEPTH): string | undefined {
  if (text.length <= maxDepth || !/^\s*[[{]/.test(text)) return undefined
  let depth = 0
  let values = 0
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === QUOTE) at = endOfString(text, at)
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth -= 1
    else if (code === COMMA || code === OPEN_LIST || code === OPEN_OBJECT) {
      if (code !== COMMA && ++depth > maxDepth) return tooDeep(maxDepth)
      if (++values > MAX_JSON_VALUES) return TOO_MANY_VALUES
    }
  }
  return undefined
}

/** The same for what a library has parsed already. Level by level, since it may be too deep for the call stack. */
export function excessOf(value: unknown, maxDepth = MAX_JSON_DEPTH): string | undefined {
  let values = 0
  let level = isBranch(value) ? [value] : []
  for (let depth = 1; level.length > 0; depth++) {
    if (depth > maxDepth) return tooDeep(maxDepth)
    const next: object[] = []
    for (const branch of level) {
      const fields: unknown[] = Array.isArray(branch) ? branch : Object.values(branch)
      values += fields.length
      if (values > MAX_JSON_VALUES) return TOO_MANY_VALUES
      for (const field of fields) if (isBranch(field)) next.push(field)
    }
    level = next
  }
  return undefined
}

export const TOO_MANY_VALUES = `holds more than ${MAX_JSON_VALUES / 1e6} million values`
export const tooDeep = (maxDepth: number) => `is nested more than ${maxDepth} levels deep`
const isBranch = (value: unknown): value is object => typeof value === 'object' && value !== null

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let escapes = 0
    while (text.charCodeAt(end - escapes - 1) === BACKSLASH) escapes += 1
    if (escapes % 2 === 0) return end
  }
  return text.length
}
