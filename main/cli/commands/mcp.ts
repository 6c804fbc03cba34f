import { parse, resolve } from 'node:path'
import { resumeCalls } from '../../../agents/serving/resume-calls.ts'
import { loadWithConsent } from '../consent.ts'
import { stayUp } from '../stay-up.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

interface McpOptions extends CommonOptions {
  trust?: boolean
  settings?: boolean
}

export function mcpCommand(team: string, options: McpOptions): Promise<void> {
  const path = resolve(team)
  const token = process.env.SWITCHBOARD_TOKEN?.trim()
  // The team's own processes have no business with it.
  delete process.env.SWITCHBOARD_TOKEN
  return withWorkbench(options, async (workbench) => {
    const { callers, dataDir } = workbench
    const identify = () => (token === undefined ? callers.stdio() : callers.authenticate(token || 'empty'))
    // While serving, standard input is the client's, so nobody can be asked.
    const loaded = await loadWithConsent(workbench, path, options.trust, { json: !options.settings })
    identify()
    if (options.settings) return console.log(JSON.stringify(settingsFor(path, dataDir, token), null, 2))

    const [{ Site }, { serveOverStdio }] = await Promise.all([
      import('../../server/a2a/site.ts'),
      import('../../server/mcp/stdio.ts'),
    ])
    const stop = stayUp(workbench.store)
    resumeCalls(workbench, loaded, 'when-asked', stop.signal)
    await serveOverStdio(new Site(workbench, { path }), { identify, secrets: token ? [token] : [] }, stop)
  })
}

/**
 * A client starts its servers in any folder and with hardly any environment, so every path is whole. There is no
 * `--trust`: it would agree to whatever the file came to ask for later.
 */
function settingsFor(path: string, dataDir: string, token: string | undefined) {
  const args = [process.argv[1], 'mcp', path, '--data', resolve(dataDir)]
  const server = { command: process.execPath, args, ...(token && { env: { SWITCHBOARD_TOKEN: token } }) }
  return { mcpServers: { [parse(path).name.replace(/[^\w-]/g, '-')]: server } }
}
