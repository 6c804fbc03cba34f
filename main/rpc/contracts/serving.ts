import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { ServingStatus } from '../../../agents/domain/serving.ts'
import { path } from './fields.ts'

const port = z.int().min(0).max(65_535)

export const servingContract = {
  status: oc.output(type<ServingStatus>()),
  /** Serves this team on loopback, in place of whichever was served. */
  start: oc
    .input(path.extend({ port, grpcPort: port.optional(), allowOrigins: z.array(z.string()) }))
    .output(type<ServingStatus>()),
  stop: oc.output(type<ServingStatus>()),
}
