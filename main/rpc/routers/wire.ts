import { implement } from '@orpc/server'
import { messageToResend } from '../../../agents/domain/resend.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { wireContract } from '../contracts/wire.ts'

export function wireRouter({ wire, wireIndex, runs, teams }: Workbench) {
  const os = implement(wireContract)
  return {
    page: os.page.handler(({ input }) => {
      void wireIndex.catchUp()
      return wire.page(input)
    }),
    lines: os.lines.handler(({ input }) => wire.lines(input)),
    streamedText: os.streamedText.handler(({ input }) => wire.streamedText(input)),
    newestSeq: os.newestSeq.handler(() => wire.newestSeq()),
    rows: os.rows.handler(({ input }) => wire.rows(input.seqs)),
    detail: os.detail.handler(({ input }) => wire.detail(input.seq)),
    resend: os.resend.handler(async ({ input: { path, agent, request } }) => ({
      runId: await runs.send(teams.load(path), { agent, message: messageToResend(request) }),
    })),
  }
}
