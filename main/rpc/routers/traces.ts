import { implement } from '@orpc/server'
import type { Workbench } from '../../../agents/workbench.ts'
import { tracesContract } from '../contracts/traces.ts'

export function tracesRouter({ traces }: Workbench) {
  const os = implement(tracesContract)
  return {
    configure: os.configure.handler(({ input }) => traces.configure(input.target, input.headers)),
    hasHeaders: os.hasHeaders.handler(() => traces.hasHeaders()),
    test: os.test.handler(({ input }) => traces.test(input.url, input.headers)),
  }
}
