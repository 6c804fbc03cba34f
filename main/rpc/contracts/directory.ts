import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import { type CardReport, DIALECTS, type DirectoryEntry } from '../../../agents/domain/remote.ts'
import { url } from './fields.ts'

export const directoryContract = {
  /** Finds the card behind a base address or a card's. Refused with `remote-failed`, and the cause, if there is none. */
  inspect: oc.input(url).output(type<CardReport>()),
  list: oc.output(type<DirectoryEntry[]>()),
  save: oc
    .input(
      url.extend({
        name: z.string(),
        description: z.string(),
        dialect: z.enum(DIALECTS),
        endpoint: z.string().optional(),
      }),
    )
    .output(type<void>()),
  remove: oc.input(url).output(type<void>()),
  /** Keeps a token for the address's origin; an empty one removes it. No call ever gives it back. */
  setToken: oc.input(url.extend({ token: z.string() })).output(type<void>()),
  hasToken: oc.input(url).output(type<boolean>()),
}
