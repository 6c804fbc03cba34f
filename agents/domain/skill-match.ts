import { isJsonObject, type Json, type JsonObject, type Part, textOf } from './a2a.ts'
import { Refusal } from './refusal.ts'
import type { Skill } from './team.ts'

interface Claim {
  skill: Skill
  input: JsonObject
}

/** A pattern cut at its placeholders. There is one more literal than names; the first and last may be empty. */
export interface Pattern {
  literals: string[]
  names: string[]
}

export const TEMPLATE_PLACEHOLDER = /\{\{([^{}]+)\}\}/g
const FINAL_PUNCTUATION = /[\s.!?…,;:。！？]/
const SQL_TOKEN =
  /--.*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'|"[^"]*"|`[^`]*`|\[[^[\]]*\]|[:@$]?[\p{L}\p{M}\p{N}_]+|->>?|<>|[<>]=|\S/gu

/** The skill that takes this message with no model, if exactly one does. */
export function claimSkill(skills: Skill[], parts: Part[]): Claim | undefined {
  const objects = parts.map((part) => part.data).filter(isJsonObject)
  // A row that merely has a column named "skill" is no call.
  const call = objects.find((data) => typeof data.skill === 'string' && Object.keys(data).every(isCallKey))
  if (call) return claimByName(skills, String(call.skill), call.input ?? {})
  const text = textOf(parts).trim()
  if (text) return claimByText(skills, withoutFinalPunctuation(text))
  const input = objects[0]
  if (!input) return undefined
  const able = skills.filter(
    (skill) => skillInputs(skill).some((name) => Object.hasOwn(input, name)) && lacking(skill, input).length === 0,
  )
  return able.length === 1 && able[0] ? { skill: able[0], input } : undefined
}

/** Every placeholder of its patterns, template and SQL. */
export function skillInputs(skill: Skill): string[] {
  return [...new Set([...patternsOf(skill).flatMap(({ names }) => names), ...handlerInputs(skill)])]
}

/** The inputs that its template or SQL cannot do without. */
export function handlerInputs(skill: Skill): string[] {
  const templates = textsIn([skill.reply, typeof skill.tool === 'object' && skill.tool.args])
  const paths = templates
    .flatMap((text) => [...text.matchAll(TEMPLATE_PLACEHOLDER)])
    .map(([, path = '']) => path.trim())
  const parameters = sqlTokens(skill.query?.sql ?? '').filter((token) => /^[:@$]./.test(token))
  return [...new Set([...paths.map((path) => path.replace(/\..*/s, '')), ...parameters.map((name) => name.slice(1))])]
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}

export function describeSkills(skills: Skill[]): string[] {
  return skills.map((skill) => {
    const about = skill.description ?? skill.name
    const inputs = skillInputs(skill).join(', ')
    const how = skill.patterns[0] ? `"${skill.patterns[0]}"` : `${skill.id}${inputs && ` (takes ${inputs})`}`
    return (about ? `${how}: ${about}` : how).replace(/\s+/g, ' ').trim()
  })
}

/** Words, parameters, quoted text and single signs, without the comments. */
export function sqlTokens(sql: string): string[] {
  return (sql.match(SQL_TOKEN) ?? []).filter((token) => !/^(--|\/\*)/.test(token))
}

export function parsePattern(pattern: string): Pattern | { fault: string; fix: string } {
  const pieces = withoutFinalPunctuation(pattern.trim()).split(/\{([^{}]*)\}/)
  const literals = pieces.filter((_, index) => index % 2 === 0)
  const names = pieces.filter((_, index) => index % 2 === 1).map((name) => name.trim())
  if (literals.some((literal) => /[{}]/.test(literal))) {
    return { fault: 'has unbalanced braces', fix: 'Write each placeholder in one pair of braces, like {name}.' }
  }
  if (names.some((name) => !/^[\p{L}_][\p{L}\p{M}\p{N}_-]*$/u.test(name))) {
    return { fault: 'has a placeholder with no usable name', fix: 'Name it with one word, like {due_date}.' }
  }
  if (literals.slice(1, -1).some((literal) => !literal.trim())) {
    return { fault: 'has two placeholders side by side', fix: 'Put a word or a comma between them.' }
  }
  if (new Set(names).size < names.length) return { fault: 'repeats a placeholder', fix: 'Give each its own name.' }
  if (!pieces.join('')) return { fault: 'has no words', fix: 'Write the words that a message must have.' }
  return { literals, names }
}

function patternsOf(skill: Skill): Pattern[] {
  return skill.patterns.map(parsePattern).filter((pattern) => 'names' in pattern)
}

function isCallKey(key: string): boolean {
  return key === 'skill' || key === 'input'
}

function lacking(skill: Skill, input: JsonObject): string[] {
  const patterns = patternsOf(skill)
  const needed = handlerInputs(skill)
  return skillInputs(skill).filter(
    (name) => !Object.hasOwn(input, name) && (needed.includes(name) || patterns.every((p) => p.names.includes(name))),
  )
}

function claimByName(skills: Skill[], id: string, input: Json): Claim {
  const skill = skills.find((known) => known.id === id)
  if (!skill) {
    const known = skills.length ? `Its skills are: ${skills.map((each) => each.id).join(', ')}.` : 'It has no skills.'
    throw new Refusal('rejected', `This agent has no skill "${id.slice(0, 80)}". ${known}`)
  }
  const missing = lacking(skill, isJsonObject(input) ? input : {})
  if (isJsonObject(input) && missing.length === 0) return { skill, input }
  const needs = missing.length ? ` with ${missing.map((name) => `"${name}"`).join(', ')}` : ''
  throw new Refusal('rejected', `The skill "${id}" needs "input" to be an object${needs}.`)
}

function claimByText(skills: Skill[], text: string): Claim | undefined {
  const matches = skills.flatMap((skill) => {
    // Among one skill's patterns the wordiest decides: "greet {name} in {language}" before "greet {name}".
    for (const pattern of patternsOf(skill).sort((a, b) => b.literals.join('').length - a.literals.join('').length)) {
      const input = matchPattern(pattern, text)
      if (input) return { skill, input }
    }
    return []
  })
  const [only] = matches
  return matches.length === 1 && only && only.input !== 'ambiguous'
    ? { skill: only.skill, input: only.input }
    : undefined
}

/**
 * Places each literal as early as it can go. Any other split would have a last literal that differs, so it is enough
 * to ask of each literal whether it alone could move right. That makes two scans of the text in all.
 */
function matchPattern({ literals, names }: Pattern, text: string): JsonObject | 'ambiguous' | undefined {
  const finders = literals.map((literal, index) => finderOf(literal, index === 0, index === names.length))
  const spans: Span[] = []
  for (const finder of finders) {
    const before = spans.at(-1)
    const from = before ? (find(/\S/g, text, before.end)?.end ?? text.length + 1) : 0
    const span = finder ? find(finder, text, from) : edgeSpan(from, before ? text.length : 0)
    if (!span) return undefined
    spans.push(span)
  }
  const input: [string, string][] = []
  for (const [index, name] of names.entries()) {
    const [span, next, finder] = [spans[index], spans[index + 1], finders[index]]
    if (!span || !next) return undefined
    const again = index > 0 && finder && find(finder, text, span.start + 1)
    if (again && text.slice(again.end, next.start).trim()) return 'ambiguous'
    input.push([name, text.slice(span.end, next.start).trim()])
  }
  return Object.fromEntries(input)
}

interface Span {
  start: number
  end: number
}

function edgeSpan(from: number, at: number): Span | undefined {
  return from <= at ? { start: at, end: at } : undefined
}

function find(finder: RegExp, text: string, from: number): Span | undefined {
  finder.lastIndex = from
  const found = finder.exec(text)
  return found ? { start: found.index, end: finder.lastIndex } : undefined
}

/** Fixed words with runs of space between them. It starts on a word, so a run of space is never scanned twice over. */
function finderOf(literal: string, isFirst: boolean, isLast: boolean): RegExp | undefined {
  if (!literal) return undefined
  const words = literal
    .trim()
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    .replace(/['’]/g, "['’]")
    .replace(/\s+/g, '\\s+')
  const before = /^\s/.test(literal) ? '(?<=\\s)' : ''
  const after = isLast ? '$' : /\s$/.test(literal) ? '(?=\\s)' : ''
  return new RegExp(before + words + after, isFirst ? 'iy' : 'ig')
}

function withoutFinalPunctuation(text: string): string {
  let end = text.length
  while (end > 0 && FINAL_PUNCTUATION.test(text.charAt(end - 1))) end -= 1
  return text.slice(0, end)
}
