import { implement } from '@orpc/server'
import type { Workbench } from '../../../agents/workbench.ts'
import { ledgerContract } from '../contracts/ledger.ts'

export function ledgerRouter({ books, models, runs }: Workbench) {
  const os = implement(ledgerContract)
  const { reports } = books
  return {
    page: os.page.handler(({ input }) => reports.lines.page(input)),
    byDay: os.byDay.handler(({ input }) => reports.byDay(input.filter, input.by)),
    receiptsOf: os.receiptsOf.handler(({ input }) => reports.entries.receipts(input.filter, input.limit, input.before)),
    receipt: os.receipt.handler(({ input }) => books.receipt(input.id)),
    debts: os.debts.handler(({ input }) => reports.debts(input.filter)),
    whatIf: os.whatIf.handler(async ({ input: { filter, model } }) =>
      books.whatIf(filter, model.id, await models.quote(model)),
    ),
    typical: os.typical.handler(({ input }) => reports.typical(input.teamId)),
    export: os.export.handler(({ input }) => books.export(input)),
    recent: os.recent.handler(({ input }) =>
      runs
        .list(input)
        .reverse()
        .map((run) => ({ run, rows: reports.byAgent(run) })),
    ),
  }
}
