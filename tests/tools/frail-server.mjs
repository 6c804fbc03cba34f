// An MCP server that dies or hangs on request. It notes its starts and calls in log.txt.
import { appendFileSync, existsSync } from 'node:fs'
import { createInterface } from 'node:readline'

const send = (id, result) => console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
const tools = ['pid', 'die', 'hang'].map((name) => ({ name, inputSchema: { type: 'object' } }))
appendFileSync('log.txt', 'start\n')
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line)
  if (method === 'initialize') {
    send(id, {
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'frail', version: '1' },
    })
  }
  if (method === 'tools/list') send(id, { tools })
  if (method !== 'tools/call') continue
  appendFileSync('log.txt', `${params.name}\n`)
  if (params.name === 'die') {
    console.error(`Out of cheese, with ${process.env.TOKEN}`)
    process.exit(1)
  }
  if (params.name === 'pid' || existsSync('go')) send(id, { content: [{ type: 'text', text: `pid ${process.pid}` }] })
}
