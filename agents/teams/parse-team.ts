import {
  Composer,
  CST,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  visit,
  type YAMLError,
} from 'yaml'
import { isJsonObject } from '../domain/a2a.ts'
import { messageOf } from '../domain/refusal.ts'
import { entryOf, type Team, type TeamDoc, teamSchema } from '../domain/team.ts'
import type { LoadedTeam, Problem } from '../domain/team-file.ts'
import { leafIssues, shapeProblems } from './shape-problems.ts'
import { errorAt } from './team-text.ts'

export interface ParsedTeam {
  yaml: Document.Parsed
  doc: TeamDoc | null
  team: Team | null
  order?: LoadedTeam['order']
  problems: Problem[]
  lineOf(at: Problem['at']): number
}

const ODD_SPACE = /^ *(- +)?([\w$-]+:?|-)?\u00A0/m
const MAX_VALUES = 500_000
const MAX_TOKENS = 250_000
/** The library looks through all of them for each one. */
const MAX_ALIASES = 5000
const MAX_DEPTH = 100
const TOO_DEEP = [
  `The file is nested more than ${MAX_DEPTH} levels deep.`,
  'Flatten it, and close every bracket.',
] as const
const QUOTE_IT = 'Put text that has {braces}, ": " or a leading sign in quotes, and close every quote and bracket.'
const SYNTAX: Partial<Record<YAMLError['code'], { message?: string; fix: string }>> = {
  TAB_AS_INDENT: { message: 'This line is indented with a tab.', fix: 'Indent with spaces.' },
  NON_STRING_KEY: { message: 'YAML reads these braces as a mapping.', fix: 'Put the text in quotes: "{{name}}".' },
  BAD_INDENT: { fix: 'Line it up with its neighbours, and close any bracket that is open above it.' },
  BLOCK_AS_IMPLICIT_KEY: { fix: 'Line it up with its neighbours. Put text that has ": " in quotes.' },
  MULTILINE_IMPLICIT_KEY: { fix: 'Write "key: value", with a space after the colon, lined up with its neighbours.' },
  BAD_DQ_ESCAPE: { message: 'A backslash in double quotes starts an escape.', fix: 'Use single quotes, or "/".' },
}

/** From text to a team of the right shape. Problems here quote no value from the file, which could be a key. */
export function parseTeam(written: string): ParsedTeam {
  const text = plainYaml(written)
  const lineCounter = new LineCounter()
  const { tokens = [], excess } = tokensOf(text, lineCounter)
  // The library's own check for repeated keys is quadratic.
  const composer = new Composer({ merge: true, stringKeys: true, uniqueKeys: false })
  const [yaml, second] = composer.compose(tokens, true, text.length)
  if (!yaml) throw new Error('The YAML composer gave no document')
  const lineAt = (offset: number) => lineCounter.linePos(offset).line || 1
  const lineOf = (at: Problem['at']) => lineAt(locate(yaml, at).offset)
  const refused = (problems: Problem[]) => ({ yaml, lineOf, problems, doc: null, team: null })
  const fault = (offset: number, message: string, fix: string) => refused([errorAt(lineAt(offset), message, fix)])

  if (excess) return refused([excess])
  // Later errors mostly follow from the first.
  const [syntax] = yaml.errors
  if (syntax) {
    const oddSpace = text.search(ODD_SPACE)
    if (oddSpace >= 0)
      return fault(oddSpace, 'This line has a no-break space, as web pages do.', 'Type a plain space in its place.')
    const { message = `This is not valid YAML: ${syntax.message.replace(/: .*/s, '')}.`, fix = QUOTE_IT } =
      SYNTAX[syntax.code] ?? {}
    return fault(syntax.pos[0], message, fix)
  }
  if (second)
    return fault(second.range[0], 'The file holds several YAML documents.', 'Keep one team in a file: remove "---".')
  const misuse = findMisuse(yaml)
  if (misuse) return fault(...misuse)
  let value: unknown
  try {
    value = yaml.toJS({ maxAliasCount: -1 })
  } catch (error) {
    return fault(0, `This is not valid YAML: ${messageOf(error)}.`, 'Let "<<" name the anchor of a mapping.')
  }
  let result = teamSchema.safeParse(value, { reportInput: true })
  if (result.error && respellAsText(yaml, leafIssues(result.error.issues))) {
    value = yaml.toJS({ maxAliasCount: -1 })
    result = teamSchema.safeParse(value, { reportInput: true })
  }
  if (result.error) return refused(shapeProblems(value, result.error.issues))
  const [doc, team] = [value as TeamDoc, result.data]
  const order = fileOrder(yaml, Object.keys(team.agents))
  if (doc.entry === undefined && order && order[0] !== entryOf(team)) doc.entry = team.entry = order[0]
  return { yaml, lineOf, problems: [], doc, team, order }
}

function fileOrder(yaml: Document.Parsed, ids: string[]): LoadedTeam['order'] {
  const agents = locate(yaml, ['agents']).node
  const written = isMap(agents) ? agents.items.map(({ key }) => String(key)) : []
  const own = new Set(written)
  const order = [...new Set(written.flatMap((id) => (id === '<<' ? ids.filter((other) => !own.has(other)) : id)))]
  return order.some((id, index) => id !== ids[index]) ? order : undefined
}

/** Old Macintosh line endings, and the Markdown fence around a copied file, as YAML. No offset moves. */
function plainYaml(written: string): string {
  const text = written.replace(/\r(?!\n)/g, '\n')
  return /^\s*```/.test(text) ? text.replace(/(?<=^\uFEFF?)```/gm, '###') : text
}

/** Looks for excess before the document is built, which takes a thousand times the bytes of its text at worst. */
function tokensOf(text: string, lines: LineCounter): { tokens?: CST.Token[]; excess?: Problem } {
  const tokens: CST.Token[] = []
  let [signs, aliases] = [0, 0]
  const refuse = (message: string, fix: string) => ({ excess: errorAt(lines.lineStarts.length, message, fix) })
  const parser = new Parser(lines.addNewLine)
  lines.addNewLine(0)
  for (const lexeme of new Lexer().lex(text)) {
    const type = CST.tokenType(lexeme)
    if (type !== 'space' && type !== 'scalar' && ++signs > MAX_TOKENS) {
      return refuse(`The file has over ${MAX_TOKENS} words, signs and lines.`, 'Move data into a CSV file.')
    }
    if (type === 'alias' && ++aliases > MAX_ALIASES)
      return refuse(`The file has over ${MAX_ALIASES} aliases.`, 'Use fewer.')
    for (const token of parser.next(lexeme)) tokens.push(token)
    // The document and a scalar are on the stack too.
    if (parser.stack.length > MAX_DEPTH + 2) return refuse(...TOO_DEEP)
  }
  return { tokens: [...tokens, ...parser.end()] }
}

/** The node at a path, and where the nearest written part of that path starts. */
function locate(yaml: Document.Parsed, at: readonly PropertyKey[]): { node: unknown; offset: number } {
  let node: unknown = yaml.contents
  let offset = yaml.contents?.range[0] ?? 0
  for (const step of at) {
    if (isAlias(node)) node = node.resolve(yaml)
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined
    node = isSeq(node) ? node.items[Number(step)] : pair?.value
    const start = pair?.key ?? node
    if (isNode(start)) offset = start.range?.[0] ?? offset
  }
  return { node, offset }
}

/** Where text belongs, `2`, `007` and `true` mean the text that was typed. Says whether it changed any. */
function respellAsText(yaml: Document.Parsed, issues: ReturnType<typeof leafIssues>): boolean {
  let changed = false
  for (const { path, expected } of issues) {
    const node = expected.includes('string') && locate(yaml, path).node
    if (!isScalar(node) || node.value === null || isJsonObject(node.value)) continue
    node.value = node.source
    changed = true
  }
  return changed
}

/** Repeated keys, and aliases that lead nowhere, into themselves, or to more than a team could need. */
function findMisuse(yaml: Document.Parsed): [offset: number, message: string, fix: string] | undefined {
  type Anchor = { end: number; valuesBefore: number; values?: number; depth: number; height: number }
  const anchors = new Map<string, Anchor>()
  const open: Anchor[] = []
  let values = 0
  let found: ReturnType<typeof findMisuse>
  visit(yaml, {
    Node(_, node, path) {
      const depth = path.filter(isCollection).length
      const [start = 0, end = 0] = node.range ?? []
      for (let last = open.at(-1); last && last.end <= start; last = open.at(-1)) {
        last.values = values - last.valuesBefore
        open.pop()
      }
      if (node.anchor) {
        const anchor = { end, valuesBefore: values, depth, height: 0 }
        anchors.set(node.anchor, anchor)
        open.push(anchor)
      }
      const size = isAlias(node) ? anchors.get(node.source)?.values : 1 + (isScalar(node) ? (end - start) / 100 : 0)
      values += size ?? 0
      const reach = depth + ((isAlias(node) && anchors.get(node.source)?.height) || 0)
      for (const anchor of open) anchor.height = Math.max(anchor.height, reach - anchor.depth)
      if (size === undefined) {
        found = [start, 'This alias has no finished anchor above it.', 'Define its &anchor first, or quote the text.']
      } else if (values > MAX_VALUES) {
        found = [start, `The file expands to over ${MAX_VALUES} values.`, 'Use fewer aliases within aliases.']
      } else if (reach > MAX_DEPTH) {
        found = [start, ...TOO_DEEP]
      } else if (isMap(node)) {
        const seen = new Set<unknown>()
        const twice = node.items
          .map(({ key }) => key)
          .filter(isScalar)
          .find(({ value }) => seen.has(value) || !seen.add(value))
        if (twice) found = [twice.range?.[0] ?? start, `The key "${twice}" is there twice.`, 'Remove or rename one.']
      }
      return found && visit.BREAK
    },
  })
  return found
}
