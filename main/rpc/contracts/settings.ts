import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import { modelSchema } from '../../../agents/domain/model-spec.ts'
import type { SavedAgent, Settings } from '../../../agents/domain/reports.ts'
import { nano } from './fields.ts'

export const settingsContract = {
  get: oc.output(type<Settings>()),
  set: oc
    .input(
      z.object({
        defaultModel: modelSchema.nullable().optional(),
        monthlyCapNano: nano.optional(),
        savedAgents: z.array(z.custom<SavedAgent>()).optional(),
      }),
    )
    .output(type<Settings>()),
}
