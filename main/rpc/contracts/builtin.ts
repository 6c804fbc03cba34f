import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { ListingStatus } from '../../../agents/domain/builtin.ts'
import type { ModelSpec } from '../../../agents/domain/model-spec.ts'

const listing = oc.input(z.object({ id: z.string() }))

export const builtinContract = {
  /** Looks only at this computer. */
  list: oc.output(type<{ models: ListingStatus[]; canPick: boolean }>()),
  /** Asks the hub. */
  sizeBytes: listing.output(type<number>()),
  /** Returns at once; `list` tells how it goes. */
  download: listing.output(type<void>()),
  cancel: listing.output(type<void>()),
  remove: listing.output(type<void>()),
  /** The path from the system's open dialog. Null if it was dismissed, or there is none. */
  pick: oc.output(type<string | null>()),
  inspect: oc.input(z.object({ path: z.string() })).output(type<{ spec: ModelSpec; sizeBytes: number }>()),
}
