import { resolve } from 'node:path'
import { openWorkbench } from '../open-workbench.ts'
import { createRouter } from '../rpc/router.ts'
import { browserView } from '../server/browser-view.ts'
import { isLoopback } from '../server/request-guard.ts'
import { startServer } from '../server/start-server.ts'
import { loadWithConsent } from './consent.ts'

const DEFAULT_PORT = 4280

/** Serves until a signal ends it. With no `team`, the browser shows the one last opened, or else the sample. */
export async function serveCommand(
  team: string | undefined,
  options: { data?: string; port?: number; host?: string; trust?: boolean; json?: boolean },
): Promise<void> {
  // Node takes an empty host to mean every interface.
  const host = options.host || '127.0.0.1'
  const startPath = team && resolve(team)
  const workbench = openWorkbench({ dataDir: options.data })
  try {
    if (startPath) await loadWithConsent(workbench, startPath, options.trust)
    const view = browserView(createRouter(workbench, { kind: 'browser', startPath }))
    const server = await startServer({ host, port: options.port ?? DEFAULT_PORT, parts: [view] })
    // The listeners stay, since npm passes on a Ctrl+C that the terminal has already delivered.
    const stopped = new Promise((stop) => {
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop)
    })
    if (!isLoopback(host)) {
      console.error('Other machines can reach this server, and its traffic is not encrypted. An SSH tunnel is safer.')
    }
    const link = view.link(server.url)
    console.log(options.json ? JSON.stringify({ url: server.url, link }) : invitation(link))
    await stopped
    await server.close()
  } finally {
    await workbench.close()
  }
}

function invitation(link: string): string {
  return `Open Switchboard in a browser:\n\n  ${link}\n\nWhoever has this link can act as you. Press Ctrl+C to stop.`
}
