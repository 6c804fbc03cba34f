import { teamSchema } from '../../agents/domain/team.ts'

export const AGENT_DEFAULTS = teamSchema.shape.agents.unwrap().valueType.parse({})

/** A file leaves out what is the default. */
export function unlessDefault<Value>(value: Value, fallback: Value): Value | undefined {
  return value === fallback ? undefined : value
}
