import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished } from 'vitest'
import { mcpSettings } from '../../renderer/serving/mcp-settings.ts'
import { startCli } from '../support/cli.ts'

export const ERAS = { 2025: 'legacy', 2026: { pin: '2026-07-28' } }

/** The official client, started from settings as they are printed. `elicit` answers its questions. If it `watches`, `told` has each new list of tools. */
async function connect(settings, { era = 2026, elicit = undefined, extensions = [], watches = false } = {}) {
  const [server] = Object.values(JSON.parse(settings).mcpServers)
  const told = []
  const onChanged = (_, tools) => told.push(tools?.map(({ name }) => name))
  const listChanged = watches ? { tools: { onChanged, debounceMs: 0 } } : undefined
  const client = new Client(
    { name: 'test', version: '1' },
    {
      versionNegotiation: { mode: ERAS[era] },
      capabilities: elicit ? { elicitation: {} } : {},
      extensions,
      listChanged,
    },
  )
  if (elicit) client.setRequestHandler('elicitation/create', ({ params }) => elicit(params.message))
  const transport = server.url
    ? new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: server.headers } })
    : new StdioClientTransport(server)
  const errors = []
  client.onerror = (error) => errors.push(error)
  onTestFinished(() => client.close())
  await client.connect(transport)
  const call = (name, input = {}, options = {}) => client.callTool({ name, arguments: input }, options)
  const names = async () => (await client.listTools()).tools.map(({ name }) => name)
  return { client, transport, errors, call, names, told }
}

export const overHttp = (desk, options = {}) => connect(mcpSettings(desk.url, options.token ?? desk.token), options)

export async function overStdio(desk, options = {}) {
  await desk.workbench.store.committed()
  const env = options.token ? { SWITCHBOARD_TOKEN: options.token } : {}
  const printed = await startCli(desk.dataDir, ['mcp', desk.path, '--settings', '--trust'], env).done
  expect(printed.status, printed.stderr).toBe(0)
  return connect(printed.stdout, options)
}

export const accept = (answer) => ({ action: 'accept', content: { answer } })
