import { implement } from '@orpc/server'
import type { Workbench } from '../../agents/workbench.ts'
import { ledgerContract } from './ledger-contract.ts'

export function ledgerRouter({ books, runs }: Workbench) {
  const os = implement(ledgerContract)
  return {
    recent: os.recent.handler(({ input }) =>
      runs
        .list(input)
        .reverse()
        .map((run) => ({ run, rows: books.reports.byAgent(run) })),
    ),
    report: os.report.handler(({ input }) => books.reports.byAgent(input)),
    receipts: os.receipts.handler(({ input }) => books.reports.receipts(input)),
    byCaller: os.byCaller.handler(({ input }) => books.reports.byCaller(input.teamId)),
  }
}
