import { implement } from '@orpc/server'
import { refreshPrices } from '../../../agents/prices/refresh.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { pricesContract } from '../contracts/prices.ts'

export function pricesRouter(workbench: Workbench) {
  const os = implement(pricesContract)
  const { prices } = workbench
  return {
    book: os.book.handler(() => prices.book()),
    refresh: os.refresh.handler(() => refreshPrices(workbench)),
    set: os.set.handler(({ input }) => prices.setOverride(input.model, input.price)),
    unset: os.unset.handler(({ input }) => prices.unsetOverride(input.model)),
  }
}
