import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { FileRef } from '../../../agents/domain/files.ts'
import { url } from './fields.ts'

export const filesContract = {
  /** Stores a file, to be attached to a prompt. */
  add: oc.input(z.object({ name: z.string().min(1), base64: z.string() })).output(type<FileRef>()),
  /** A stored file's bytes, as base64. */
  read: oc.input(url).output(type<string>()),
}
