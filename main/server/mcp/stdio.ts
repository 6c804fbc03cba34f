import { once } from 'node:events'
import type { Server } from '@modelcontextprotocol/server'
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import { MAX_MESSAGE_BYTES } from '../../../agents/net/capped.ts'
import type { Site } from '../a2a/site.ts'
import { recheck } from '../recheck.ts'
import { offersWatch } from './catalogue.ts'
import type { Guest } from './passage.ts'
import { teamServer, tellToolsChanged } from './team-server.ts'

/** Serves the client at the other end of standard input and output, until it leaves or the signal aborts. */
export async function serveOverStdio(site: Site, guest: Guest, stop: AbortController): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES })
  const admit: Guest['admit'] = (caller) => site.workbench.callers.admit(caller)
  let server: Server | undefined
  const watch = recheck(offersWatch(site, guest, () => tellToolsChanged(server)))
  const serving = serveStdio(({ era }) => (server = teamServer(site, { ...guest, admit }, era)), {
    transport,
    onerror: (error) => console.error(error.message),
  })
  const { onclose } = transport
  transport.onclose = () => {
    onclose?.()
    stop.abort()
  }
  await once(stop.signal, 'abort')
  clearInterval(watch)
  await serving.close()
  // The calls that were open cancel their tasks as they unwind, which must be on record before the workbench closes.
  await new Promise(setImmediate)
}
