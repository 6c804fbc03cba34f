import { once } from 'node:events'
import { resolve } from 'node:path'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { DEFAULT_PORT, type ServingStatus } from '../../../agents/domain/serving.ts'
import { openWorkbench } from '../../open-workbench.ts'
import { createRouter } from '../../rpc/router.ts'
import { browserView } from '../../server/browser-view.ts'
import { isLoopback } from '../../server/request-guard.ts'
import { Serving } from '../../server/serving.ts'
import { type RunningServer, startServer } from '../../server/start-server.ts'
import { loadWithConsent } from '../consent.ts'
import { stayUp } from '../stay-up.ts'

interface ServeOptions {
  data?: string
  port?: number
  host?: string
  trust?: boolean
  json?: boolean
  allowOrigin?: string[]
  grpcPort?: number
  publicUrl?: string
  anonymous?: boolean
  deduplicate?: boolean
  privateWebhooks?: boolean
  /** A team to show in the browser without serving it, as the window would. */
  show?: string
}

/**
 * Serves until a signal ends it. With no `team`, the browser shows the one last opened, or else the sample, and nothing
 * is served over A2A until the switch there is turned on.
 */
export async function serveCommand(team: string | undefined, options: ServeOptions): Promise<void> {
  // Node takes an empty host to mean every interface.
  const host = options.host || '127.0.0.1'
  checkOptions(team, host, options)
  const path = team && resolve(team)
  const workbench = openWorkbench({ dataDir: options.data })
  const serving = new Serving(workbench)
  let server: RunningServer | undefined
  try {
    if (path) await loadWithConsent(workbench, path, options.trust)
    const view = browserView(createRouter(workbench, { kind: 'browser', startPath: path ?? options.show, serving }))
    server = await startServer({ host, port: options.port ?? DEFAULT_PORT, parts: [view] })
    if (path) await serving.fix(server, { ...options, path, allowOrigins: options.allowOrigin ?? [] })
    else if (isLoopback(host)) serving.share(server)
    const stop = stayUp(workbench.store)
    if (!isLoopback(host)) {
      console.error('Other machines can reach this server, and its traffic is not encrypted. An SSH tunnel is safer.')
    }
    const link = view.link(server.url)
    const { now } = serving.status()
    const ready = { url: server.url, link, grpcAddress: now?.grpcAddress }
    console.log(options.json ? JSON.stringify(ready) : addresses(now, options) + invitation(link))
    await once(stop.signal, 'abort')
  } finally {
    await serving.close()
    await server?.close()
    await workbench.close()
  }
}

function checkOptions(team: string | undefined, host: string, options: ServeOptions): void {
  const { allowOrigin, grpcPort, publicUrl, anonymous, deduplicate, privateWebhooks } = options
  const forA2a = allowOrigin?.length || grpcPort !== undefined || publicUrl || anonymous || privateWebhooks
  if (!team && (forA2a || deduplicate === false)) {
    throw new Refusal('bad-input', 'These options are for serving a team over A2A. Name its file: serve TEAM.')
  }
  if (anonymous && (!isLoopback(host) || publicUrl)) {
    throw new Refusal(
      'bad-input',
      'With --anonymous whoever reaches the server spends your money, so it is for loopback only. ' +
        'Leave out --host and --public-url, or give callers tokens.',
    )
  }
}

function addresses(now: ServingStatus['now'], { anonymous, publicUrl }: ServeOptions): string {
  if (!now) return ''
  const base = (publicUrl ?? now.url).replace(/\/+$/, '')
  const lines = [
    `Agent card  ${base}/.well-known/agent-card.json`,
    `MCP         ${base}/mcp`,
    ...(now.grpcAddress ? [`gRPC        ${now.grpcAddress}`] : []),
    `Callers     ${anonymous ? 'need no token' : 'need a token: switchboard token add NAME'}`,
  ]
  return `Serving the team over A2A and MCP:\n\n  ${lines.join('\n  ')}\n\n`
}

function invitation(link: string): string {
  return `Open Switchboard in a browser:\n\n  ${link}\n\nWhoever has this link can act as you. Press Ctrl+C to stop.`
}
