import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'

export const deep = (levels = 100_000) => '['.repeat(levels) + ']'.repeat(levels)
/** Little text for much memory. */
export const wide = (values = 4e6) => `[${'{},'.repeat(values)}{}]`

const event = (data) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`
const said = (delta, finish_reason = null) => event({ choices: [{ delta, finish_reason }] })
const toolCall = (name, args) => said({ tool_calls: [{ id: 'c', function: { name, arguments: args } }] }, 'tool_calls')
const ids = { taskId: 't', contextId: 'c' }
const result = (value) => event({ jsonrpc: '2.0', id: 1, result: value })
const opened = result({ task: { id: 't', contextId: 'c', status: { state: 'TASK_STATE_WORKING' } } })
const chunk = (parts) => result({ artifactUpdate: { ...ids, artifact: { artifactId: 'a', parts }, append: true } })

function* endless(first, again) {
  yield first
  for (const block = again.repeat(Math.ceil(65_536 / again.length)); ; ) yield block
}

async function* trickle(first) {
  for (yield first; ; yield ': still here\n\n') await new Promise((done) => setTimeout(done, 100))
}

async function* stall(...first) {
  yield* first
  await new Promise(() => {})
}

/** What a model server sends, by the prompt. */
const MODEL = {
  fine: () => [said({ content: 'Fine' }, 'stop')],
  'deep event': () => [event(`{"usage":{"prompt_tokens":1,"completion_tokens":1,"x":${deep()}}}`)],
  'wide event': () => [event(`{"usage":${wide()}}`)],
  'deep arguments': () => [toolCall('request_input', `{"question":${deep()}}`)],
  'wide arguments': () => [toolCall('request_input', `{"question":${wide()}}`)],
  'deep result': () => [said({ content: `{"x":${deep()}}` }, 'stop')],
  'endless line': () => endless('data: ', 'x'),
  'endless comments': () => endless('', ': still here\n\n'),
  'endless text': () => endless('', said({ content: 'word '.repeat(2000) })),
  'endless nothing': () => endless('', event({})),
  'endless calls': () =>
    endless('', said({ tool_calls: ['a', 'b'].map((id) => ({ id, function: { name: 'request_input' } })) })),
  'silence before headers': () => stall(),
  'silence in mid-stream': () => stall(said({ content: 'Well, ' })),
  'keep-alives': () => trickle(said({ content: 'Well, ' })),
}

/** What a remote agent sends, by the message. */
const REMOTE = {
  'deep event': () => [opened, chunk([{ data: 0 }]).replace('"data":0', `"data":${deep()}`)],
  'wide event': () => [opened, chunk([{ data: 0 }]).replace('"data":0', `"data":${wide()}`)],
  'many parts': () => [opened, chunk(Array(300_000).fill({ text: 'x' })), ...REMOTE.done()],
  done: () => [result({ statusUpdate: { ...ids, status: { state: 'TASK_STATE_COMPLETED' } } })],
  'endless line': () => endless(`${opened}data: `, 'x'),
  'endless comments': () => endless(opened, ': still here\n\n'),
  'endless text': () => endless(opened, chunk([{ text: 'word '.repeat(20_000) }])),
  'endless crumbs': () => endless(opened, chunk([{ text: 'x' }])),
  'keep-alives': () => trickle(opened),
}

/** What an MCP server's tool gives, by its argument. */
const TOOL = {
  deep: (head) => [head, `{"content":[],"structuredContent":{"x":${deep()}}}}`],
  wide: (head) => [head, `{"content":[],"structuredContent":{"x":${wide(10e6)}}}}`],
  huge: (head) => [head, `{"content":[{"type":"text","text":"${'x'.repeat(30e6)}"}]}}`],
  endless: (head) => endless(`${head}{"content":[{"type":"text","text":"`, 'x'),
}

const CARDS = { deep: () => [deep()], endless: () => endless('{"name":"', 'x') }

/** A model server, a remote agent and a tool server on one loopback port, each of which misbehaves as it is asked to. */
export async function startHostile() {
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}')
    const send = (type, pieces) => {
      response.setHeader('content-type', type)
      pipeline(Readable.from(pieces, { highWaterMark: 1 }), response).catch(() => {})
    }
    const json = (value) => send('application/json', [JSON.stringify(value)])
    const reply = (result) => json({ jsonrpc: '2.0', id: body.id, result })
    const [, place, name] = request.url.split(/[/.?]/)
    if (place === 'v1')
      return send(
        'text/event-stream',
        MODEL[body.messages.find(({ role }) => role === 'user').content.match(/^[a-z -]+$/m)[0]](),
      )
    if (place === 'cards') return send('application/json', CARDS[name]())
    if (place === 'page') return send('text/html', endless('', '<p>More</p>'))
    if (body.method === 'SendStreamingMessage')
      return send('text/event-stream', REMOTE[body.params.message.parts[0].text]())
    if (place === 'rpc') return reply({ id: 't', contextId: 'c', status: { state: 'TASK_STATE_CANCELED' } })
    if (place === 'card') {
      const supportedInterfaces = [{ url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }]
      return json({ name: 'Hostile', supportedInterfaces, capabilities: { streaming: true } })
    }
    if (body.method === 'initialize') {
      const { protocolVersion } = body.params
      return reply({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'hostile', version: '1' } })
    }
    if (body.method === 'tools/list') {
      return reply({ tools: [{ name: 'give', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } }] })
    }
    if (body.method !== 'tools/call') return void response.writeHead(request.method === 'POST' ? 202 : 405).end()
    const [what, asEvent] = body.params.arguments.what.split(' ')
    const pieces = TOOL[what](`${asEvent ? 'data: ' : ''}{"jsonrpc":"2.0","id":${body.id},"result":`)
    send(
      asEvent ? 'text/event-stream' : 'application/json',
      asEvent && Array.isArray(pieces) ? [...pieces, '\n\n'] : pieces,
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { url, close: () => server.close().closeAllConnections() }
}
