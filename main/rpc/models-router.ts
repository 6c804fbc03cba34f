import { implement } from '@orpc/server'
import { endpointOf } from '../../agents/models/endpoint.ts'
import type { Workbench } from '../../agents/workbench.ts'
import { modelsContract } from './models-contract.ts'

export function modelsRouter({ models, secrets, runs }: Workbench) {
  const os = implement(modelsContract)
  return {
    setKey: os.setKey.handler(({ input }) => secrets.set(endpointOf(input.model, secrets).address, input.key)),
    hasKey: os.hasKey.handler(({ input }) => endpointOf(input.model, secrets).key !== undefined),
    list: os.list.handler(({ input }) => models.listModels(input.model)),
    quote: os.quote.handler(({ input }) => models.quote(input.model)),
    test: os.test.handler(({ input }) => runs.testModel(input.model)),
  }
}
