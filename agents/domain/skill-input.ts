import type { JsonObject } from './a2a.ts'
import { skillInputs } from './skill-match.ts'
import type { Skill } from './team.ts'

export type SkillSchema = { type: 'object'; properties: JsonObject; required: string[] }

/** A skill's placeholders, as a JSON Schema of its input. */
export function skillSchemaOf(skill: Skill): SkillSchema {
  const names = skillInputs(skill)
  const inWords = skillInputs({ id: skill.id, patterns: skill.patterns })
  const anything = ['string', 'number', 'boolean', 'object', 'array']
  const forms = skill.patterns.map((pattern) => skillInputs({ ...skill, patterns: [pattern] }))
  return {
    type: 'object',
    properties: Object.fromEntries(names.map((name) => [name, { type: inWords.includes(name) ? 'string' : anything }])),
    required: names.filter((name) => forms.every((inputs) => inputs.includes(name))),
  }
}
