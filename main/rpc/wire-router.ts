import { implement } from '@orpc/server'
import type { Workbench } from '../../agents/workbench.ts'
import { wireContract } from './wire-contract.ts'

export function wireRouter({ wire }: Workbench) {
  const os = implement(wireContract)
  return {
    list: os.list.handler(({ input }) => wire.list(input)),
    body: os.body.handler(({ input }) => wire.body(input.seq)),
  }
}
