import { isScalar, visit } from 'yaml'
import { keysIn } from '../domain/known-keys.ts'
import { liftSecrets } from '../domain/mcp-secrets.ts'
import type { TeamDoc } from '../domain/team.ts'
import { SECRET_MARK } from '../domain/upkeep.ts'
import { literalPattern } from '../domain/wire.ts'
import { type ParsedTeam, parseTeam } from './parse-team.ts'

/** `name: value`, `name=value` or `--name value`, where the value may be quoted or start a block. */
const NAMED =
  /(?<![\w-])(?=(--[\w-]+(?=[\s"',])|[\w-]+(?=["']? *[:=]))["']?(?: *[:=]|,|\s+-(?= ))?\s*(?:[|>][-+]?\s+)?(?:"([^"\n]*)"|'([^'\n]*)'|((?:Bearer +|Basic +|Token +)?[^\s,{}[\]]{1,4096})))/g
const ADDRESS = /(?<![\w+.-])[a-z][\w+.-]*:\/\/[^\s"',]+/gi
/** A word that is no part of a path, where ids of documents look just like keys. */
const WORD = /(?<![\w/.+-])[\w+-][\w+.-]{13,}[\w=]/g
const LONG_CODE = /(?<![a-z\d])(?=[a-z]*\d)[a-z\d]{24,}/gi
/** Each one found is looked for in the whole text. */
const MAX_SECRETS = 1000
const PRIVATE_KEY = /(?<=PRIVATE KEY-----)[\s\w+/=\\]+(?=-----END)/g

/**
 * A team file's text as it may be kept. What passed the team's checks is searched narrowly, so that it comes back
 * whole. Comments, and all of a file that is no team, are searched for anything that could be a secret.
 */
export function hideSecrets(written: string, parse = parseTeam): { text: string; doc: TeamDoc | null } {
  const parsed = parse(written)
  const unchecked = parsed.team ? commentsOf(written, parsed) : written
  const suspects = [
    ...Object.values(parsed.team?.tools ?? {}).flatMap((tool) => (tool.kind === 'mcp' ? liftSecrets(tool).lifted : [])),
    ...[...matches(written, WORD), ...matches(unchecked, ADDRESS)].flatMap((text) => lifted('', text)),
    ...[...unchecked.matchAll(NAMED)].flatMap(([, name = '', double, single, plain]) =>
      plain?.endsWith(':') || plain === '$' ? [] : lifted(name, double ?? single ?? plain ?? ''),
    ),
  ]
  const secrets = [
    ...suspects.flatMap(({ value }) => value ?? []),
    ...keysIn(written),
    ...matches(unchecked, LONG_CODE),
    ...matches(written, PRIVATE_KEY).flatMap((key) => key.match(/[\w+/=]{16,}/g) ?? []),
  ].filter((secret) => secret.length > 3)
  if (secrets.length === 0) return { text: written, doc: parsed.doc }
  if (secrets.length > MAX_SECRETS)
    return { text: `# ${SECRET_MARK}: too much of this file looked secret to keep it\n`, doc: null }
  const text = replaceSecrets(
    written,
    parsed,
    [...new Set(secrets)].sort((a, b) => b.length - a.length),
  )
  return { text, doc: parseTeam(text).doc }
}

const matches = (text: string, pattern: RegExp) => text.match(pattern) ?? []

/** Judges a value by the rules for the settings of an MCP server. */
function lifted(name: string, value: string) {
  return liftSecrets({ kind: 'mcp', env: { [name]: value } }).lifted
}

function scalarsOf({ yaml }: ParsedTeam): { value: string; start: number; end: number }[] {
  const scalars: ReturnType<typeof scalarsOf> = []
  visit(yaml, (_, node) => {
    if (isScalar(node) && node.range)
      scalars.push({ value: String(node.value), start: node.range[0], end: node.range[1] })
  })
  return scalars
}

function commentsOf(written: string, parsed: ParsedTeam): string {
  const scalars = scalarsOf(parsed)
  const gaps = [...scalars, undefined].map((next, index) => written.slice(scalars[index - 1]?.end, next?.start))
  return gaps.flatMap((gap) => matches(gap, /#.*/g)).join('\n')
}

function replaceSecrets(written: string, parsed: ParsedTeam, secrets: string[]): string {
  // A short password may be part of an ordinary word.
  const spell = (secret: string) =>
    secret.length < 12 ? `(?<!\\w)${literalPattern(secret)}(?!\\w)` : literalPattern(secret)
  const pattern = new RegExp(secrets.map(spell).join('|'), 'g')
  const hide = (text: string) => text.replace(pattern, SECRET_MARK)
  let [text, copied] = ['', 0]
  // A value that is escaped or folded over lines is not in the file letter for letter.
  for (const { value, start, end } of parsed.team ? scalarsOf(parsed) : []) {
    const source = written.slice(start, end)
    if (matches(value, pattern).every((secret) => source.includes(secret))) continue
    text += written.slice(copied, start) + JSON.stringify(hide(value)) + (source.endsWith('\n') ? '\n' : '')
    copied = end
  }
  return hide(text + written.slice(copied))
}
