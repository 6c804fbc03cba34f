import { implement } from '@orpc/server'
import { pastedAddress } from '../../../agents/remote/find-card.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { directoryContract } from '../contracts/directory.ts'

export function directoryRouter({ remotes, secrets }: Workbench) {
  const os = implement(directoryContract)
  return {
    inspect: os.inspect.handler(({ input }) => remotes.inspect(input.url)),
    list: os.list.handler(() => remotes.directory.list()),
    save: os.save.handler(({ input }) => remotes.directory.save(input)),
    remove: os.remove.handler(({ input }) => remotes.directory.remove(input.url)),
    setToken: os.setToken.handler(({ input }) => secrets.set(pastedAddress(input.url).href, input.token)),
    hasToken: os.hasToken.handler(({ input }) => secrets.get(pastedAddress(input.url).href) !== undefined),
  }
}
