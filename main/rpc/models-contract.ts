import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import { modelSchema } from '../../agents/domain/model-spec.ts'
import type { Quote } from '../../agents/domain/reports.ts'
import type { RunView } from '../../agents/domain/run-view.ts'

const model = z.object({ model: modelSchema })

export const modelsContract = {
  /** Keeps a key for the origin of the model's address; an empty key removes it. No call ever gives a key back. */
  setKey: oc.input(model.extend({ key: z.string() })).output(type<void>()),
  hasKey: oc.input(model).output(type<boolean>()),
  /** The ids that the model's server offers. `model.id` is not looked at. */
  list: oc.input(model).output(type<string[]>()),
  quote: oc.input(model).output(type<Quote>()),
  /** Runs one short, metered prompt. The root task's state and `statusText` say how it went. */
  test: oc.input(model).output(type<RunView>()),
}
