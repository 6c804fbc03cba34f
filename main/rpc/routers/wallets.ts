import { implement } from '@orpc/server'
import type { Workbench } from '../../../agents/workbench.ts'
import { walletsContract } from '../contracts/wallets.ts'

export function walletsRouter({ books, teams }: Workbench, changed: () => void) {
  const os = implement(walletsContract)
  return {
    list: os.list.handler(({ input }) => books.wallets(teams.describe(input.path))),
    topUp: os.topUp.handler(({ input }) =>
      books.topUp(teams.describe(input.path), input.agent, input.amountNano).then(changed),
    ),
    transfer: os.transfer.handler(({ input: { path, from, to, amountNano } }) =>
      books.transfer(teams.describe(path), from, to, amountNano).then(changed),
    ),
    folder: os.folder.handler(() => books.folder()),
  }
}
