// A Chat Completions server in a process of its own. It answers at once, or paces the chunks a second that it is given.
import { createServer } from 'node:http'
import { answerParent } from './child.ts'
import { chunksOf, MODEL, WORKERS } from './job.ts'

const pace = Number(process.argv[2] ?? 0)

function reply(deltas, finish) {
  const head = { id: `chatcmpl-${crypto.randomUUID()}`, object: 'chat.completion.chunk', created: 1, model: MODEL }
  const event = (fields) => `data: ${JSON.stringify({ ...head, ...fields })}\n\n`
  const delta = (delta, finish_reason = null) => event({ choices: [{ index: 0, delta, finish_reason }] })
  const usage = { prompt_tokens: 100, completion_tokens: deltas.length, total_tokens: 100 + deltas.length }
  const events = deltas.map((each, index) => delta(index === 0 ? { role: 'assistant', ...each } : each))
  events.push(`${events.pop()}${delta({}, finish)}${event({ choices: [], usage })}data: [DONE]\n\n`)
  return { events, whole: Buffer.from(events.join('')) }
}

const says = (agent) =>
  reply(
    chunksOf(agent).map((content) => ({ content })),
    'stop',
  )
const asks = (agent) => {
  const call = { name: `ask_${agent}`, arguments: JSON.stringify({ message: `Do your part, ${agent}.` }) }
  return reply([{ tool_calls: [{ index: 0, id: `call_${agent}`, type: 'function', function: call }] }], 'tool_calls')
}
const workers = WORKERS.map((agent) => ({
  agent,
  said: chunksOf(agent).join('').trim(),
  asked: asks(agent),
  answer: says(agent),
}))
const final = says('manager')

/** The manager gets on only once it has been given a worker's whole answer. */
function replyTo(body) {
  const worker = workers.find(({ agent }) => body.includes(`You are the ${agent}.`))
  return worker?.answer ?? workers.find(({ said }) => !body.includes(said))?.asked ?? final
}

let calls = 0
const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
  let body = ''
  request.setEncoding('utf8').on('data', (text) => {
    body += text
  })
  request.on('end', () => {
    if (!body.includes('"stream":true')) return response.writeHead(400).end('Only streamed calls count.')
    calls += 1
    const { events, whole } = replyTo(body)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    if (!pace) return response.end(whole)
    let sent = 0
    const timer = setInterval(() => {
      response.write(events[sent++])
      if (sent < events.length) return
      clearInterval(timer)
      response.end()
    }, 1000 / pace)
  })
})
server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, () =>
  answerParent({
    url: () => `http://127.0.0.1:${server.address().port}/v1`,
    takeCalls() {
      const taken = calls
      calls = 0
      return taken
    },
  }),
)
