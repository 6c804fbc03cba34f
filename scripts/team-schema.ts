import { writeFileSync } from 'node:fs'
import * as z from 'zod'
import { teamSchema } from '../agents/domain/team.ts'

export const SCHEMA_FILE = new URL('../resources/team.schema.json', import.meta.url)

/** The team file as people write it, so keys with defaults are optional. */
export function teamJsonSchema(): object {
  return { title: 'Switchboard team', ...z.toJSONSchema(teamSchema, { io: 'input' }) }
}

if (import.meta.main) writeFileSync(SCHEMA_FILE, `${JSON.stringify(teamJsonSchema(), null, 2)}\n`)
