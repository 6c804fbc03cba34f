import type { Json } from './a2a.ts'
import { Refusal } from './refusal.ts'

const MAX_CHARS = 500_000
const MAX_DEPTH = 50
/** A string, a comment, a sign or a word. A string or a comment may lack its end. */
const TOKEN = /"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[{}[\]:,]|[^\s{}[\]:,"][^\s{}[\]:,"/]*/g

/** JSON as it is copied from a README or a settings file. No message repeats a value, which could be a key. */
export function readPastedJson(pasted: string): Json {
  if (pasted.length > MAX_CHARS) throw refuse(`The text is over ${MAX_CHARS} characters. Paste only the servers.`)
  if (pasted.includes('\0')) throw refuse('This is not plain text. If it comes from a file, save that as UTF-8.')
  const text = asObject(unfenced(pasted.replace(/\r\n?/g, '\n')))
  if (!text.trim()) throw refuse('There is nothing to read. Paste the JSON that has "mcpServers".')
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => !/^\/[/*]/.test(token))
  const open: { closer: string; keys: Set<string> }[] = []
  const kept: string[] = []
  for (const [at, { 0: token, index }] of tokens.entries()) {
    const next = tokens[at + 1]?.[0] ?? ''
    const fault = faultIn(token, kept.at(-1), open.at(-1)?.closer)
    const line = () => text.slice(0, index).split('\n').length
    if (fault) throw refuse(`Line ${line()} is not valid JSON. ${fault}.`)
    if (token === '{' || token === '[') open.push({ closer: token === '{' ? '}' : ']', keys: new Set() })
    else if (token === '}' || token === ']') open.pop()
    else if (next === ':') {
      if (open.at(-1)?.keys.has(token)) throw refuse(`Line ${line()} has ${token} a second time. Remove or rename one.`)
      open.at(-1)?.keys.add(token)
    }
    if (open.length > MAX_DEPTH) throw refuse(`The JSON is nested more than ${MAX_DEPTH} deep.`)
    if (token !== ',' || !/^[}\]]?$/.test(next)) kept.push(token)
  }
  if (open.length > 0) throw refuse(`The JSON ends too soon: a closing ${open.at(-1)?.closer} is missing.`)
  try {
    return JSON.parse(kept.join(''))
  } catch {
    throw refuse('This is not valid JSON. Write each setting as "name": value, with one comma between settings.')
  }
}

function refuse(message: string): Refusal {
  return new Refusal('bad-input', message)
}

/** JSON.parse would find these too, but its message has no line, and quotes the text. */
function faultIn(token: string, before: string | undefined, closer: string | undefined): string | undefined {
  if (before !== undefined && closer === undefined && token !== ',') return 'There is more after the closing bracket'
  if (token === '}' || token === ']')
    return token === closer ? undefined : `A closing ${closer ?? 'bracket'} is missing or misplaced`
  if (token === ',' || token === ':') return undefined
  if (/^[“”„‘’']/.test(token)) return 'Replace its curly or single quotes with straight "double quotes"'
  if (/^(\.\.\.|…)/.test(token)) return 'Remove the "..." that stands for other settings'
  if (token.startsWith('#')) return 'Start a comment with //, or remove it'
  if (token !== '{' && token !== '[' && !isValue(token)) {
    if (!token.startsWith('"')) return 'Put names and text in "double quotes"'
    return token.includes('\\')
      ? 'Write each backslash twice, or use "/"'
      : 'A closing quote is missing, or the text has a tab in it'
  }
  return before === undefined || /^[{[:,]$/.test(before) ? undefined : 'A comma or a colon is missing'
}

function isValue(token: string): boolean {
  try {
    JSON.parse(token)
    return true
  } catch {
    return false
  }
}

/** What a Markdown fence holds, on the lines where it stood. */
function unfenced(text: string): string {
  const [before = '', inside, ...after] = text.split(/^[^\S\n]*(?:```|~~~).*$/m)
  if (inside === undefined || (after.length === 0 && !inside.trim())) return before
  if (after.length > 1) throw refuse('There are several code blocks. Paste one at a time.')
  return before.replace(/[^\n]/g, '') + inside
}

/** Web pages indent with spaces that JSON does not know, and people copy a member without the braces around it. */
function asObject(text: string): string {
  const plain = text.replace(/("(?:[^"\\\n]|\\.)*"?)|[^\S\n]|\u200B/g, (_, string) => string ?? ' ').trimEnd()
  return /^\s*(\/\/.*\n\s*)*"[^"\n]*" *:/.test(plain) ? `{${plain}\n}` : plain.replace(/;$/, '')
}
