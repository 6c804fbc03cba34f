import { implement } from '@orpc/server'
import type { Workbench } from '../../../agents/workbench.ts'
import { callersContract } from '../contracts/callers.ts'

export function callersRouter({ callers }: Workbench) {
  const os = implement(callersContract)
  return {
    list: os.list.handler(() => callers.list()),
    add: os.add.handler(({ input }) => ({ token: callers.add(input.name, input) })),
    change: os.change.handler(({ input }) => callers.change(input.name, input)),
    revoke: os.revoke.handler(({ input }) => callers.revoke(input.name)),
  }
}
