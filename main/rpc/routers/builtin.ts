import { implement } from '@orpc/server'
import { ownModel } from '../../../agents/builtin/gguf-file.ts'
import { listingOf } from '../../../agents/domain/builtin.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { builtinContract } from '../contracts/builtin.ts'
import type { Host } from '../host.ts'

export function builtinRouter({ builtin }: Workbench, host: Host) {
  const os = implement(builtinContract)
  return {
    list: os.list.handler(() => ({ models: builtin.downloads.list(), canPick: host.pick !== undefined })),
    sizeBytes: os.sizeBytes.handler(({ input }) => builtin.downloads.sizeBytes(input.id)),
    download: os.download.handler(({ input }) => {
      // A failure is kept in the model's status.
      builtin.downloads.download(listingOf(input.id).id).catch(() => {})
    }),
    cancel: os.cancel.handler(({ input }) => builtin.downloads.cancel(input.id)),
    remove: os.remove.handler(({ input }) => builtin.downloads.remove(input.id)),
    pick: os.pick.handler(() => host.pick?.('gguf') ?? null),
    inspect: os.inspect.handler(({ input }) => ownModel(input.path)),
  }
}
