import * as z from 'zod'
import { MAX_USD } from './money.ts'

/** Where a fork parts from its run, and what is different from there on. */
export const forkSchema = z.object({
  taskId: z.string(),
  /** The first of the task's steps to be done again. Omitted: the task starts over. */
  stepSeq: z.int().optional(),
  /** In place of the task's message; only where the task starts over. */
  message: z.string().optional(),
  /** For the task's agent. */
  instructions: z.string().optional(),
  /** For the task's agent: a key of the team file's `models`, `provider/id`, or `default`. */
  model: z.string().min(1).optional(),
  /** Take the agents' settings, models, tools and limits from the team file as it is today. The edges stay as they were. */
  current: z.boolean().optional(),
  capNano: z
    .int()
    .min(0)
    .max(MAX_USD * 1e9)
    .optional(),
})

export type Fork = z.output<typeof forkSchema>

/** What a task had, as a start for the changes. */
export interface ForkPoint {
  /** Its whole message. With `json` it is data, and a change must be JSON too. */
  message: string
  json: boolean
  instructions: string
  /** The id of the model that its agent had; null for a remote agent, a page or `model: none`. */
  model: string | null
  /** What `Fork.model` can be, besides `provider/id`. */
  models: { name: string; id: string }[]
}

export interface ForkOrigin {
  runId: string
  /** The task of that run at which this one parts from it, and its agent. */
  taskId: string
  agent: string
  kind: 'fork' | 'retry'
  changed: ('message' | 'instructions' | 'model')[]
}
