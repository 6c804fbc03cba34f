import { implement } from '@orpc/server'
import type { Serving } from '../server/serving.ts'
import { contract } from './contract.ts'

export function servingRouter(serving: Serving) {
  const os = implement(contract.serving)
  return {
    status: os.status.handler(() => serving.status()),
    start: os.start.handler(({ input }) => serving.start(input)),
    stop: os.stop.handler(() => serving.stop()),
  }
}
