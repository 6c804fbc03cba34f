import * as z from 'zod'
import { isJsonObject, type Json, type JsonObject, type Message, type Part } from './a2a.ts'

// These arrive as parsed JSON, so there is nothing to look for inside them.
const json = z.custom<Json>((value) => value !== undefined)
const metadataSchema = z.custom<JsonObject>(isJsonObject, 'must be an object')

/** Standard or URL-safe, padded or not, as ProtoJSON allows. */
const base64 = z.string().refine((text) => {
  const digits = text.replace(/={1,2}$/, '')
  return !/[^\w+/-]/.test(digits) && digits.length % 4 !== 1
}, 'must be base64')

export const partSchema: z.ZodType<Part> = z
  .object({
    text: z.string().optional(),
    data: json.optional(),
    raw: base64.optional(),
    url: z.string().min(1).optional(),
    filename: z.string().optional(),
    mediaType: z.string().optional(),
    metadata: metadataSchema.optional(),
  })
  .refine(
    ({ text, data, raw, url }) => [text, data, raw, url].filter((content) => content !== undefined).length === 1,
    'must have exactly one of text, data, raw and url',
  )

const id = z.string().max(1000)

export const messageSchema: z.ZodType<Message> = z.object({
  messageId: id.min(1),
  role: z.enum(['ROLE_USER', 'ROLE_AGENT']),
  parts: z.array(partSchema).min(1),
  contextId: id.optional(),
  taskId: id.optional(),
  metadata: metadataSchema.optional(),
  extensions: z.array(z.string()).optional(),
  referenceTaskIds: z.array(id).optional(),
})
