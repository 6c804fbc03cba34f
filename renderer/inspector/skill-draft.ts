import { type SkillDoc, type TeamDoc, teamSchema } from '../../agents/domain/team.ts'
import { checkTeam } from '../../agents/domain/team-check.ts'
import { agentOf, changeAgent } from '../team/agent-edits.ts'
import { linesOf, parseNumber, shapeFault, unlessEmpty, withFields } from '../team/fields.ts'

const HANDLERS = ['reply', 'query', 'module', 'tool'] as const

/** A skill as its form holds it. It keeps the text of every handler, so that trying another one loses nothing. */
export interface SkillDraft {
  id: string
  description: string
  patterns: string
  handler: (typeof HANDLERS)[number] | 'model'
  reply: string
  /** One `name: file` on each line. */
  tables: string
  sql: string
  module: string
  timeoutSeconds: string
}

export interface SkillFault {
  field: string
  message: string
}

export function handlerOf(skill: SkillDoc): SkillDraft['handler'] {
  return HANDLERS.find((handler) => skill[handler] !== undefined) ?? 'model'
}

export function draftOf(skill: SkillDoc): SkillDraft {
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
    timeoutSeconds: String(skill.timeoutSeconds ?? ''),
  }
}

/** A file on its own is a table under its own name. The space after the colon tells a name from a Windows drive. */
function tableOf(line: string): [name: string, file: string] {
  const [, name, file] = /^([^:\\/]+?)\s*:\s+(.+)$/.exec(line) ?? []
  return name && file ? [name, file] : [line.replace(/^.*[\\/]|\.[^.]*$/g, '').replace(/\W+/g, '_'), line]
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
    tool: handler === 'tool' ? before.tool : undefined,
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
