import * as z from 'zod'
import { isJsonObject } from '../domain/a2a.ts'
import { error, suggest } from '../domain/problems.ts'
import { teamSchema } from '../domain/team.ts'
import { MAX_PROBLEMS } from '../domain/team-check.ts'
import type { Problem } from '../domain/team-file.ts'

type Issue = z.core.$ZodIssue
type Path = Problem['at']

/** An issue with its whole path. `expected` lists the kinds of value that would do, where the kind is the fault. */
interface Leaf {
  issue: Issue
  path: Path
  expected: string[]
}

const SECRET_KEY = /^(api[-_]?key|key|token|secret|password|authorization)$/i
const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a mapping',
  record: 'a mapping',
  null: 'empty',
}
const HINTS: Record<string, string> = {
  string: 'Put the text in quotes.',
  number: 'Write digits alone, such as 2.5: no quotes, currency sign or comma.',
  int: 'Write digits alone, such as 8.',
  boolean: 'Write true or false, without quotes.',
  array: 'Write it in brackets, like [a, b], or as lines that start with "- ".',
  tuple: 'Write it as [x, y].',
  1: 'Write "switchboard: 1", with no quotes round the number.',
}

/** Looks inside each union for the choice that the value was meant to be. */
export function leafIssues(issues: readonly Issue[], above: Path = []): Leaf[] {
  return issues.flatMap((issue): Leaf | Leaf[] => {
    const path = [...above, ...(issue.path as Path)]
    if (issue.code !== 'invalid_union' || !issue.errors.length) return { issue, path, expected: expectedBy(issue) }
    const meant = issue.errors.find((errors) => errors.some((inner) => inner.path.length || !expectedBy(inner).length))
    return meant ? leafIssues(meant, path) : { issue, path, expected: issue.errors.flat().flatMap(expectedBy) }
  })
}

/** The schema's complaints in the file's own words. The issues must come from a parse with `reportInput`. */
export function shapeProblems(value: unknown, issues: readonly Issue[]): Problem[] {
  if (!isJsonObject(value)) {
    return [error([], 'The file holds no team.', 'Start it with "switchboard: 1", "name:" and "agents:".')]
  }
  if (typeof value.switchboard === 'number' && value.switchboard > 1) {
    const message = `The file has format version ${value.switchboard}; this Switchboard reads version 1.`
    return [error(['switchboard'], message, 'Update Switchboard.')]
  }
  return leafIssues(issues).slice(0, MAX_PROBLEMS).flatMap(describe)
}

function expectedBy(issue: Issue): string[] {
  if (issue.code === 'invalid_type') return [issue.expected]
  const options = issue.code === 'invalid_union' && 'options' in issue ? issue.options : undefined
  return (issue.code === 'invalid_value' ? issue.values : (options ?? [])).map((value) => JSON.stringify(value))
}

function describe({ issue, path, expected }: Leaf): Problem | Problem[] {
  const name = `"${path.join('.')}"`
  if (issue.code === 'unrecognized_keys') return issue.keys.slice(0, MAX_PROBLEMS).map((key) => unknownKey(path, key))
  if (issue.code === 'invalid_key') {
    return error(path, `"${path.at(-1)}" cannot be an id.`, sentence(issue.issues[0]?.message ?? issue.message))
  }
  if (issue.code === 'too_small' || issue.code === 'too_big') {
    const bound =
      issue.code === 'too_big'
        ? `at most ${issue.maximum}`
        : `${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`
    const unit = { string: ' characters', array: ' items' }[issue.origin as string] ?? ''
    if (issue.input === '') return error(path, `${name} is empty.`, 'Fill it in, or remove it.')
    return error(path, `${name} is too ${issue.code === 'too_big' ? 'large' : 'small'}.`, `Make it ${bound}${unit}.`)
  }
  if (expected.length === 0) return error(path, `${name} is not valid.`, sentence(issue.message))
  const wanted = expected.map((kind) => KINDS[kind] ?? kind).join(' or ')
  if (issue.input === undefined) return error(path, `${name} is missing.`, `Add "${path.at(-1)}" with ${wanted}.`)
  if (issue.input === null) {
    const orEmpty = wanted.includes('mapping') ? ' ({} for an empty one)' : ''
    return error(path, `${name} is empty.`, `Give it ${wanted}${orEmpty}, or remove the line.`)
  }
  const choices = expected.filter((kind) => kind.startsWith('"')).map((kind) => kind.slice(1, -1))
  // A union on one key reports the whole mapping as its input.
  const typed = isJsonObject(issue.input) ? issue.input[path.at(-1) ?? ''] : issue.input
  const fix =
    choices.length === expected.length
      ? suggest(typeof typed === 'string' ? typed : '', choices)
      : (HINTS[expected.join()] ?? `Write ${wanted}${keysHint(path)}.`)
  return error(path, `${name} must be ${wanted}.`, fix)
}

function keysHint(path: Path): string {
  const keys = keysAt(teamSchema, path)
  return keys.length ? ` with the keys ${keys.join(', ')}` : ''
}

function unknownKey(path: Path, key: string): Problem {
  const known = keysAt(teamSchema, path)
  if (SECRET_KEY.test(key)) {
    const instead = known.includes('tokenEnv') && /token/i.test(key) ? 'tokenEnv' : 'apiKeyEnv'
    const fix = `Remove it, put the secret in an environment variable, and give that variable's name as "${instead}".`
    return error([...path, key], `"${key}" is not allowed: a team file never holds a secret.`, fix)
  }
  // "apiKey:sk-…", with no space, is read as one key.
  const [word = ''] = key.split(/[:=]/)
  const fix = word === key ? suggest(key, known) : 'Write "key: value", with a space after the colon.'
  return error(
    [...path, key],
    `Unknown key "${word.slice(0, 60)}"${path.length ? ` in "${path.join('.')}"` : ''}.`,
    fix,
  )
}

/** The keys that the schema allows in the mapping at a path. */
function keysAt(schema: z.core.$ZodType, path: Path): string[] {
  const [step, ...rest] = path
  if (schema instanceof z.ZodUnion) return [...new Set(schema.options.flatMap((option) => keysAt(option, path)))]
  if (schema instanceof z.ZodPipe) return keysAt(schema.in, path)
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
    return keysAt(schema.unwrap(), path)
  }
  if (step === undefined) return schema instanceof z.ZodObject ? Object.keys(schema.shape) : []
  if (schema instanceof z.ZodArray) return keysAt(schema.element, rest)
  if (schema instanceof z.ZodRecord) return keysAt(schema.valueType, rest)
  return schema instanceof z.ZodObject && schema.shape[step] ? keysAt(schema.shape[step], rest) : []
}

function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`
}
