import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { EnvelopeRow } from '../../agents/domain/events.ts'

export const wireContract = {
  /** Oldest first, from after `after` (a `seq`). `edge` gives the traffic of the tasks that `from` sent to `to`. */
  list: oc
    .input(
      z.object({
        runId: z.string(),
        edge: z.object({ from: z.string(), to: z.string() }).optional(),
        agent: z.string().optional(),
        taskId: z.string().optional(),
        after: z.int().optional(),
        limit: z.int().min(1).max(5000),
      }),
    )
    .output(type<EnvelopeRow[]>()),
  /** The envelope as JSON text. */
  body: oc.input(z.object({ seq: z.int() })).output(type<string>()),
}
