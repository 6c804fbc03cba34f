import { implement } from '@orpc/server'
import type { Serving } from '../../server/serving.ts'
import { servingContract } from '../contracts/serving.ts'

export function servingRouter(serving: Serving) {
  const os = implement(servingContract)
  return {
    status: os.status.handler(() => serving.status()),
    start: os.start.handler(({ input }) => serving.start(input)),
    stop: os.stop.handler(() => serving.stop()),
  }
}
