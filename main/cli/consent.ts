import { Refusal } from '../../agents/domain/refusal.ts'
import type { LoadedTeam } from '../../agents/domain/team-file.ts'
import type { Workbench } from '../../agents/workbench.ts'
import { confirm, mayAsk } from './prompt.ts'

/** Loads a team that is to run. What needs consent is agreed to by `--trust`, or by a yes at a terminal. */
export async function loadWithConsent(
  { teams }: Workbench,
  path: string,
  trust: boolean | undefined,
  options: Parameters<typeof mayAsk>[0] = {},
): Promise<LoadedTeam> {
  try {
    return teams.load(path)
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'needs-consent') throw error
    const items = teams.read(path).consent.map(({ text }) => text)
    if (!trust && !(mayAsk(options) && (await confirm('Agree?', error.message)))) {
      throw new Refusal('needs-consent', `${error.message}\nIf you agree, run the command again with --trust.`)
    }
    teams.consent(path, items)
    return teams.load(path)
  }
}
