import * as z from 'zod'
import { type Json, WIRE_STATES } from '../domain/a2a.ts'
import { BASES } from '../domain/cost.ts'
import type { Facts } from '../domain/events.ts'
import { BINDINGS, DIALECTS } from '../domain/remote.ts'
import { RUN_FILE_FORMAT, RUN_FILE_VERSION } from '../domain/run-file.ts'
import { key } from '../domain/schema-fields.ts'
import type { TaskState } from '../domain/task-state.ts'
import { teamSchema } from '../domain/team.ts'

const LATEST_MS = Date.UTC(9999, 0)

const text = z.string()
const name = z.string().max(2000)
const flag = z.boolean().optional()
// It has been parsed, and its depth checked, so there is nothing to look for inside it.
const json = z.custom<Json>().optional()
const taskState = z.enum(Object.keys(WIRE_STATES) as TaskState[])
const files = z.array(z.object({ url: text, name: text, mediaType: text, sizeBytes: z.number().optional() })).optional()
const spend = z.object({
  calls: z.int().min(0),
  inputTokens: z.int(),
  cachedInputTokens: z.int(),
  outputTokens: z.int(),
  costNano: z.int(),
  basis: z.enum(BASES),
})
/** Whatever the file says, it names no entry of this ledger. */
const entryId = z
  .int()
  .optional()
  .transform(() => 0)

const wait = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('question'), question: text }),
  z.object({ kind: z.literal('credential'), question: text, origin: text }),
  z.object({
    kind: z.literal('approval'),
    question: text,
    output: text,
    files,
    tool: text.optional(),
    caution: text.optional(),
    held: flag,
    json: flag,
    fixed: flag,
  }),
  z.object({
    kind: z.literal('funds'),
    question: text,
    shortfall: z.object({
      scope: z.enum(['wallet', 'run', 'folder', 'caller']),
      agent: name,
      caller: name.optional(),
      neededNano: z.number(),
    }),
  }),
])

const fact = <Type extends keyof Facts, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape })

/** `run-started` has no `forkOf` here, so that a file cannot claim descent from a run of this folder. */
const FACTS = {
  'run-started': fact('run-started', { teamId: name, contextId: name, caller: name, prompt: text, capNano: z.int() }),
  'run-state': fact('run-state', { state: taskState.or(z.literal('interrupted')), capNano: z.int() }),
  'task-opened': fact('task-opened', {
    agent: key,
    parentId: name.nullable(),
    senders: z.array(name).min(1).max(1000),
    via: z.enum(['prompt', 'connection', 'then']),
    request: text,
    files,
    reused: flag,
  }),
  edited: fact('edited', { request: text }),
  'task-state': fact('task-state', { state: taskState, text: text.optional(), wait: wait.optional() }),
  answered: fact('answered', { question: text, answer: text }),
  chunk: fact('chunk', { artifactId: text, name: text.optional(), append: z.boolean(), text, data: json, files }),
  draft: fact('draft', { append: z.boolean(), text }),
  step: fact('step', {
    kind: z.enum(['model', 'skill', 'tool', 'answer', 'mark']),
    label: text,
    detail: text.optional(),
    durationMs: z.number(),
    reused: flag,
  }),
  cost: fact('cost', { entryId, agent: key, spend }),
  fee: fact('fee', { entryId, payer: key, earner: key, amountNano: z.int() }),
  note: fact('note', { text }),
  claim: fact('claim', { entryId, agent: key, spend: spend.nullable() }),
  wire: fact('wire', {
    summary: text.optional(),
    state: taskState.optional(),
    findings: z
      .array(z.object({ severity: z.enum(['error', 'warning']), message: text, section: text.optional() }))
      .optional(),
  }),
} satisfies { [Type in keyof Facts]: z.ZodType<Facts[Type]> }

type FactSchema = (typeof FACTS)[keyof Facts]

export const headSchema = z.object({
  format: z.literal(RUN_FILE_FORMAT),
  version: z.literal(RUN_FILE_VERSION),
  team: teamSchema,
})

export const fileSchema = z.object({ file: z.string().regex(/^[\da-f]{64}$/), base64: text })

export const eventSchema = z.object({
  seq: z.int().min(1),
  at: z.int().min(0).max(LATEST_MS),
  taskId: name,
  fact: z.discriminatedUnion('type', Object.values(FACTS) as [FactSchema, ...FactSchema[]]),
  envelope: z
    .object({
      from: name,
      to: name,
      kind: z.enum(['request', 'reply', 'event']),
      method: text,
      requestSeq: z.int().optional(),
    })
    .optional(),
  carriage: z
    .object({
      binding: z.enum(['MCP', ...BINDINGS]),
      dialect: z.enum(DIALECTS).optional(),
      verb: z
        .string()
        .regex(/^[A-Za-z]{1,20}$/)
        .optional(),
      url: text.optional(),
      status: z.int().optional(),
    })
    .optional(),
  body: json,
})

export const endSchema = z.object({ end: z.object({ events: z.int() }) })

export type FileEvent = z.output<typeof eventSchema>
