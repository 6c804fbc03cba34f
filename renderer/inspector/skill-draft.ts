import { isJsonObject, type Json, type JsonObject } from '../../agents/domain/a2a.ts'
import { type SkillDoc, type TeamDoc, teamSchema } from '../../agents/domain/team.ts'
import { checkTeam } from '../../agents/domain/team-check.ts'
import { agentOf, changeAgent } from '../team/agent-edits.ts'
import { linesOf, parseNumber, shapeFault, unlessEmpty, withFields } from '../team/fields.ts'

const HANDLERS = ['reply', 'query', 'tool', 'module'] as const

/** A skill as its form holds it. It keeps the text of every handler, so that trying another one loses nothing. */
export interface SkillDraft {
  id: string
  description: string
  patterns: string
  handler: (typeof HANDLERS)[number]
  reply: string
  /** One `name: file` on each line. */
  tables: string
  sql: string
  module: string
  tool: string
  /** JSON. Empty: the placeholders are the arguments. */
  args: string
  timeoutSeconds: string
}

export interface SkillFault {
  field: string
  message: string
}

export function handlerOf(skill: SkillDoc): SkillDraft['handler'] {
  return HANDLERS.find((handler) => skill[handler] !== undefined) ?? 'reply'
}

export function draftOf(skill: SkillDoc): SkillDraft {
  const { name = '', args } = typeof skill.tool === 'string' ? { name: skill.tool } : (skill.tool ?? {})
  return {
    id: skill.id,
    description: skill.description ?? '',
    patterns: skill.patterns?.join('\n') ?? '',
    handler: handlerOf(skill),
    reply: skill.reply ?? '',
    tables: Object.entries(skill.query?.tables ?? {})
      .map(([name, file]) => `${name}: ${file}`)
      .join('\n'),
    sql: skill.query?.sql ?? '',
    module: skill.module ?? '',
    tool: name,
    args: args ? JSON.stringify(args, null, 2) : '',
    timeoutSeconds: String(skill.timeoutSeconds ?? ''),
  }
}

/** A file on its own is a table under its own name. The space after the colon tells a name from a Windows drive. */
function tableOf(line: string): [name: string, file: string] {
  const [, name, file] = /^([^:\\/]+?)\s*:\s+(.+)$/.exec(line) ?? []
  return name && file ? [name, file] : [line.replace(/^.*[\\/]|\.[^.]*$/g, '').replace(/\W+/g, '_'), line]
}

function argsOf({ args }: SkillDraft): JsonObject | undefined {
  try {
    const value: Json = JSON.parse(args)
    return isJsonObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

function toolOf(draft: SkillDraft): SkillDoc['tool'] {
  const args = argsOf(draft)
  return args ? { name: draft.tool.trim(), args } : draft.tool.trim()
}

/** What `skillOf` would have to drop. */
export function draftFault(draft: SkillDraft): SkillFault | undefined {
  if (draft.handler !== 'tool') return undefined
  if (!draft.tool.trim()) return { field: 'tool', message: 'Name the tool to call.' }
  if (!draft.args.trim() || argsOf(draft)) return undefined
  return { field: 'args', message: 'Give a JSON object, with each placeholder in quotes: { "query": "{{topic}}" }.' }
}

export function skillOf(draft: SkillDraft, before: SkillDoc): SkillDoc {
  const { handler } = draft
  return withFields(before, {
    id: draft.id.trim(),
    description: draft.description.trim() ? draft.description : undefined,
    patterns: unlessEmpty(linesOf(draft.patterns)),
    reply: handler === 'reply' ? draft.reply : undefined,
    query:
      handler === 'query'
        ? { tables: Object.fromEntries(linesOf(draft.tables).map(tableOf)), sql: draft.sql }
        : undefined,
    module: handler === 'module' ? draft.module.trim() : undefined,
    tool: handler === 'tool' ? toolOf(draft) : undefined,
    timeoutSeconds: parseNumber(draft.timeoutSeconds),
  })
}

/** Puts `skill` at `index` of an agent's skills, or removes the one that is there. */
export function withSkill(doc: TeamDoc, id: string, index: number, skill?: SkillDoc): TeamDoc {
  const skills = (agentOf(doc, id)?.skills ?? []).toSpliced(index, 1, ...(skill ? [skill] : []))
  return changeAgent(doc, id, { skills: unlessEmpty(skills) })
}

/** What is wrong with one skill of a team, and in which field of the form. */
export function skillFault(doc: TeamDoc, id: string, index: number): SkillFault | undefined {
  const fieldAt = (path: PropertyKey[]) => String((path[4] === 'query' ? (path[5] ?? 'sql') : path[4]) ?? '')
  const fault = shapeFault(doc)
  if (fault) return { field: fieldAt(fault.path), message: fault.message }
  const here = ['agents', id, 'skills', index]
  const problem = checkTeam(teamSchema.parse(doc)).find(
    ({ at, severity }) => severity === 'error' && here.every((step, depth) => at[depth] === step),
  )
  return problem && { field: fieldAt(problem.at), message: `${problem.message} ${problem.fix}` }
}
