import { implement } from '@orpc/server'
import type { Workbench } from '../../../agents/workbench.ts'
import { filesContract } from '../contracts/files.ts'

export function filesRouter({ files, runs }: Workbench) {
  const os = implement(filesContract)
  return {
    add: os.add.handler(({ input }) => runs.attach(input.name, Buffer.from(input.base64, 'base64'))),
    read: os.read.handler(({ input }) => files.read(input.url).toString('base64')),
  }
}
