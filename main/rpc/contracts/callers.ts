import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { CallerView } from '../../../agents/domain/serving.ts'
import { nano } from './fields.ts'

const name = z.object({ name: z.string() })
const terms = z
  .object({
    agents: z.array(z.string()).nullable(),
    rate: z.number().positive().nullable(),
    dailyBudgetNano: nano,
    admin: z.boolean(),
  })
  .partial()

export const callersContract = {
  list: oc.output(type<CallerView[]>()),
  /** Gives the token, this once. */
  add: oc.input(name.extend(terms.shape)).output(type<{ token: string }>()),
  change: oc.input(name.extend(terms.shape)).output(type<void>()),
  revoke: oc.input(name).output(type<void>()),
}
