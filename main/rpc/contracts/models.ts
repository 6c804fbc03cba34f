import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import { modelSchema } from '../../../agents/domain/model-spec.ts'
import type { PriceQuote } from '../../../agents/domain/prices.ts'
import type { RunView } from '../../../agents/domain/run-view.ts'
import { address } from '../../../agents/domain/schema-fields.ts'

const model = z.object({ model: modelSchema })
/** `key` is used for this call in place of the kept one, and is stored nowhere. */
const trial = model.extend({ key: z.string().optional() })

export const modelsContract = {
  /** Keeps a key for the origin of the model's address; an empty key removes it. No call ever gives a key back. */
  setKey: oc.input(model.extend({ key: z.string() })).output(type<void>()),
  hasKey: oc.input(model).output(type<boolean>()),
  /** The ids that the model's server offers. `model.id` is not looked at. */
  list: oc.input(trial).output(type<string[]>()),
  /** Those of these OpenAI-compatible addresses on this computer that answer, with their models. Sends no key. */
  discover: oc
    .input(z.object({ addresses: z.array(address).max(8) }))
    .output(type<{ address: string; ids: string[] }[]>()),
  quote: oc.input(model).output(type<PriceQuote>()),
  /** Runs one short, metered prompt. The root task's state and `statusText` say how it went. */
  test: oc.input(trial).output(type<RunView>()),
}
