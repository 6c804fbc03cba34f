import * as z from 'zod'
import { MAX_USD } from '../../../agents/domain/money.ts'

export const path = z.object({ path: z.string() })
export const url = z.object({ url: z.string() })
export const limit = z.int().min(1).max(5000)
export const nano = z
  .int()
  .min(0)
  .max(MAX_USD * 1e9)
