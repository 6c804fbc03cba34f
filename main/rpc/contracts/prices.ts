import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import { priceSchema } from '../../../agents/domain/model-spec.ts'
import type { PriceBook, PriceChange } from '../../../agents/domain/prices.ts'

/** As `provider/id`. */
const named = z.object({ model: z.string() })

export const pricesContract = {
  book: oc.output(type<PriceBook>()),
  /** Downloads the catalogue. Gives what changed among the models in use. */
  refresh: oc.output(type<PriceChange[]>()),
  set: oc.input(named.extend({ price: priceSchema })).output(type<void>()),
  unset: oc.input(named).output(type<void>()),
}
