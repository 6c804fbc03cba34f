import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import { WIRE_STATES } from '../../../agents/domain/a2a.ts'
import type { EnvelopeRow } from '../../../agents/domain/events.ts'
import type { TaskState } from '../../../agents/domain/task-state.ts'
import { type EnvelopeDetail, MAX_SEARCH_CHARS, type WirePage } from '../../../agents/domain/wire.ts'

const filter = z
  .object({
    edge: z.object({ from: z.string(), to: z.string() }),
    agent: z.string(),
    taskId: z.string(),
    requestSeq: z.int(),
    method: z.string(),
    state: z.enum(Object.keys(WIRE_STATES) as TaskState[]),
    troubled: z.boolean(),
    text: z.string().max(MAX_SEARCH_CHARS),
  })
  .partial()

const query = z.object({
  scope: z.union([z.object({ runId: z.string() }), z.object({ teamId: z.string() })]),
  filter: filter.optional(),
  cursor: z.object({ seq: z.int(), seams: z.record(z.string(), z.string()).optional() }).optional(),
  backward: z.boolean().optional(),
  upTo: z.int().optional(),
})

/** Each call is answered by the method of `Wire` that has its name, but for `resend`. */
export const wireContract = {
  page: oc
    .input(query.extend({ limit: z.int().min(1).max(5000), unfolded: z.boolean().optional() }))
    .output(type<WirePage<EnvelopeRow[]>>()),
  lines: oc.input(query).output(type<WirePage<string>>()),
  streamedText: oc.input(query).output(type<WirePage<string>>()),
  newestSeq: oc.output(type<number>()),
  rows: oc.input(z.object({ seqs: z.array(z.int()).max(1000) })).output(type<EnvelopeRow[]>()),
  detail: oc.input(z.object({ seq: z.int() })).output(type<EnvelopeDetail>()),
  /** Sends the message of a request, given as JSON text in any dialect, to an agent as a new run. */
  resend: oc
    .input(z.object({ path: z.string(), agent: z.string(), request: z.string() }))
    .output(type<{ runId: string }>()),
}
