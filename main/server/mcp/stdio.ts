import { once } from 'node:events'
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import { MAX_REQUEST_BYTES } from '../a2a/request-body.ts'
import type { Site } from '../a2a/site.ts'
import type { Guest } from './passage.ts'
import { teamServer } from './team-server.ts'

/** Serves the client at the other end of standard input and output, until it leaves or the signal aborts. */
export async function serveOverStdio(site: Site, guest: Guest, stop: AbortController): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_REQUEST_BYTES })
  const admit: Guest['admit'] = (caller) => site.workbench.callers.admit(caller)
  const serving = serveStdio(({ era }) => teamServer(site, { ...guest, admit }, era), {
    transport,
    onerror: (error) => console.error(error.message),
  })
  const { onclose } = transport
  transport.onclose = () => {
    onclose?.()
    stop.abort()
  }
  await once(stop.signal, 'abort')
  await serving.close()
  // The calls that were open cancel their tasks as they unwind, which must be on record before the workbench closes.
  await new Promise(setImmediate)
}
