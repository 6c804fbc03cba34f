import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

/** Dollars per million tokens, as in a team file. At these rates every token costs a whole number of nano-dollars. */
export const PRICE = { input: 3, cachedInput: 0.3, output: 15 }

/** What a script is told about a request. */
export interface Heard {
  system: string
  /** The last user message. */
  prompt: string
  /** The tool results since that message. */
  results: string[]
  tools: string[]
  headers: Record<string, unknown>
  // biome-ignore lint/suspicious/noExplicitAny: tests look into the raw request
  body: any
}

/** What a script answers. */
export interface Said {
  /** Streamed a word at a time, unless given as chunks. */
  text?: string | string[]
  /** A string in place of the arguments is sent as it is. */
  calls?: [name: string, args: object | string][]
  tokens?: { input: number; cached?: number; output: number }
  /** Replaces the usage object; null sends none. */
  usage?: object | null
  finish?: string
  /** The stream stays open after its text until this resolves. */
  until?: Promise<unknown>
  /** Destroys the socket after the text. */
  drop?: boolean
  /** Closes the socket without a word, as a server does with a connection that it no longer keeps. */
  hangUp?: boolean
  /** Refuses the request, which is then not billed. */
  error?: { status: number; message?: string; headers?: Record<string, string> }
}

/** An OpenAI-compatible server on loopback that answers by a script, and keeps its own account of what it billed. */
export async function startModelServer(script: (heard: Heard) => Said | Promise<Said>, models = ['test-model']) {
  const requests: Heard[] = []
  const bills: { system: string; input: number; cached: number; output: number; nano: number }[] = []
  let nextId = 0

  const server = createServer(async (request, response) => {
    const json = (status, body, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
    if (request.url === '/v1/models') return json(200, { data: models.map((id) => ({ id })) })
    if (request.url !== '/v1/chat/completions') return json(404, { error: { message: 'Not found' } })
    const raw = Buffer.concat(await request.toArray().catch(() => [])).toString()
    if (!request.complete) return
    const heard = hear(JSON.parse(raw), request.headers)
    requests.push(heard)
    const said = await script(heard)
    if (said.hangUp) return request.socket.end()
    if (said.error)
      return json(said.error.status, { error: { message: said.error.message ?? 'No' } }, said.error.headers)

    const send = (data) => new Promise((sent) => response.write(`data: ${JSON.stringify(data)}\n\n`, sent))
    const delta = (delta, finish_reason = null) => send({ choices: [{ index: 0, delta, finish_reason }] })
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const chunks = typeof said.text === 'string' ? said.text.split(/(?<= )/) : (said.text ?? [])
    await Promise.all([delta({ role: 'assistant' }), ...chunks.map((content) => delta({ content }))])
    await said.until
    if (said.drop) return response.destroy()
    if (response.destroyed) return
    for (const [index, [name, args]] of (said.calls ?? []).entries()) {
      const text = typeof args === 'string' ? args : JSON.stringify(args)
      delta({ tool_calls: [{ index, id: `call-${nextId++}`, function: { name, arguments: text.slice(0, 5) } }] })
      delta({ tool_calls: [{ index, function: { arguments: text.slice(5) } }] })
    }
    delta({}, said.finish ?? (said.calls ? 'tool_calls' : 'stop'))
    const counted = { input: Math.ceil(raw.length / 4), output: chunks.length + 10 * (said.calls?.length ?? 0) }
    const { input, cached = 0, output } = said.tokens ?? { ...counted, cached: Math.floor(counted.input / 3) }
    bills.push({
      system: heard.system,
      input,
      cached,
      output,
      nano: (input - cached) * 3000 + cached * 300 + output * 15_000,
    })
    const usage = { prompt_tokens: input, completion_tokens: output, prompt_tokens_details: { cached_tokens: cached } }
    if (said.usage !== null) send({ choices: [], usage: said.usage ?? usage })
    response.end('data: [DONE]\n\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`

  return {
    url,
    /** For a team file's `models`. */
    model: { provider: 'openai-compatible', id: models[0], baseUrl: url, price: PRICE },
    requests,
    /** One for each answer that was sent to its end, at PRICE. */
    bills,
    billedNano: () => bills.reduce((sum, bill) => sum + bill.nano, 0),
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}

function hear(body, headers): Heard {
  const last = body.messages.findLastIndex(({ role }) => role === 'user')
  return {
    system: body.messages.find(({ role }) => role === 'system')?.content ?? '',
    prompt: body.messages[last].content,
    results: body.messages.slice(last).flatMap(({ role, content }) => (role === 'tool' ? content : [])),
    tools: body.tools?.map((tool) => tool.function.name) ?? [],
    headers,
    body,
  }
}
