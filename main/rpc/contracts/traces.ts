import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { Settings } from '../../../agents/domain/reports.ts'

const url = z.string().max(2000)
/** One header a line. Left out, those kept for the origin stay; empty, they are removed. No call gives them back. */
const headers = z.string().max(16_000).optional()

export const tracesContract = {
  /** A null target turns the export off. */
  configure: oc
    .input(z.object({ target: z.object({ url, content: z.boolean() }).nullable(), headers }))
    .output(type<Settings>()),
  hasHeaders: oc.output(type<boolean>()),
  /** Sends one empty span. Refused with `remote-failed`, and the cause, if the collector does not take it. */
  test: oc.input(z.object({ url, headers })).output(type<void>()),
}
