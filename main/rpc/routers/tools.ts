import { dirname, relative, sep } from 'node:path'
import { implement } from '@orpc/server'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { toolConsentItems } from '../../../agents/teams/consent-items.ts'
import { isInside, realPath } from '../../../agents/teams/real-path.ts'
import { toolIn } from '../../../agents/tools/tool-secrets.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { toolsContract } from '../contracts/tools.ts'
import type { Host } from '../host.ts'

export function toolsRouter({ teams, tools }: Workbench, host: Pick<Host, 'pick'>) {
  const os = implement(toolsContract)

  /** The team, once this tool is agreed to. The rest of it may be unfinished. */
  const agreed = (path: string, id: string) => {
    const loaded = teams.describe(path)
    const { problems, consent } = teams.read(path)
    const fault = problems.find(({ severity, at }) => severity === 'error' && at[0] === 'tools' && at[1] === id)
    if (fault) throw new Refusal('bad-team', `${fault.message} ${fault.fix}`)
    const wanted = new Set(toolConsentItems(toolIn(loaded, id), loaded.path).map(({ text }) => text))
    const missing = consent.flatMap(({ text }) => (wanted.has(text) ? `\n- ${text}` : []))
    if (missing.length > 0) throw new Refusal('needs-consent', `"${id}" needs your consent to:${missing.join('')}`)
    return loaded
  }

  return {
    operations: os.operations.handler(({ input: { path, tool } }) => {
      const loaded = teams.describe(path)
      return tools.operations(toolIn(loaded, tool).kind === 'mcp' ? agreed(path, tool) : loaded, tool)
    }),
    test: os.test.handler(({ input }) => tools.test(agreed(input.path, input.tool), input.tool)),
    secrets: os.secrets.handler(({ input }) => tools.secrets.list(teams.describe(input.path), input.tool)),
    setSecret: os.setSecret.handler(({ input: { path, tool, name, value } }) =>
      tools.secrets.set(teams.describe(path), tool, name, value),
    ),
    pickFolder: os.pickFolder.handler(async ({ input }) => {
      if (!host.pick) throw new Refusal('unsupported', "A browser cannot pick a folder. Type the folder's path.")
      const picked = await host.pick('folder')
      if (picked === null) return null
      const [dir, folder] = [dirname(realPath(input.path)), realPath(picked)]
      return isInside(dir, folder) ? relative(dir, folder).replaceAll(sep, '/') || '.' : folder
    }),
  }
}
