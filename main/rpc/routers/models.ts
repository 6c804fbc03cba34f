import { implement } from '@orpc/server'
import { endpointOf } from '../../../agents/models/endpoint.ts'
import { keySlot } from '../../../agents/store/secrets.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { modelsContract } from '../contracts/models.ts'

export function modelsRouter({ models, secrets, runs }: Workbench) {
  const os = implement(modelsContract)
  return {
    setKey: os.setKey.handler(({ input }) => secrets.set(keySlot(endpointOf(input.model, secrets).address), input.key)),
    hasKey: os.hasKey.handler(
      ({ input }) =>
        secrets.get(keySlot(endpointOf(input.model, secrets).address), input.model.apiKeyEnv) !== undefined,
    ),
    list: os.list.handler(({ input }) => models.withKey(input.model, input.key, (spec) => models.listModels(spec))),
    discover: os.discover.handler(({ input }) => models.discover(input.addresses)),
    quote: os.quote.handler(({ input }) => models.quote(input.model)),
    test: os.test.handler(({ input }) => models.withKey(input.model, input.key, (spec) => runs.testModel(spec))),
  }
}
