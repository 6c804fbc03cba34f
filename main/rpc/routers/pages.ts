import { implement } from '@orpc/server'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { agentIn } from '../../../agents/domain/team.ts'
import { openingItem } from '../../../agents/teams/consent-items.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { pagesContract } from '../contracts/pages.ts'

export function pagesRouter({ teams, pages }: Workbench) {
  const os = implement(pagesContract)

  /** The team, once opening this page is agreed to. The rest of it may be unfinished. */
  const agreed = (path: string, agent: string) => {
    const loaded = teams.describe(path)
    const { page } = agentIn(loaded.team, agent)
    const { problems, consent } = teams.read(path)
    const fault = problems.find(({ severity, at }) => severity === 'error' && at.join() === `agents,${agent},page`)
    if (fault) throw new Refusal('bad-team', `${fault.message} ${fault.fix}`)
    const missing = page && consent.find(({ text }) => text === openingItem(page, loaded.path).text)
    if (missing) throw new Refusal('needs-consent', `"${agent}" needs your consent to:\n- ${missing.text}`)
    return loaded
  }

  return {
    status: os.status.handler(({ input: { path, agent } }) => pages.status(teams.describe(path), agent)),
    open: os.open.handler(async ({ input: { path, agent } }) => {
      const loaded = agreed(path, agent)
      await pages.show(loaded, agent)
      return pages.status(loaded, agent)
    }),
    close: os.close.handler(({ input: { path, agent } }) => {
      const loaded = teams.describe(path)
      pages.closePage(loaded, agent)
      return pages.status(loaded, agent)
    }),
  }
}
