// The model of the busy team. Leads keep asking their workers, and each word of a worker is the time when it was sent.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { answerParent } from './child.ts'

const CHUNKS_A_SECOND = 30
const ASKED_AT_ONCE = 4
const CHUNKS_AN_ANSWER = 60

const event = (fields) => `data: ${JSON.stringify(fields)}\n\n`
const delta = (delta, finish_reason = null) => event({ choices: [{ index: 0, delta, finish_reason }] })
const ending = (reason) =>
  `${delta({}, reason)}${event({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 60 } })}data: [DONE]\n\n`

function ask(names, turn) {
  const message = JSON.stringify({ message: `Do part ${turn} of the work.` })
  const calls = names.map((name, index) => ({
    index,
    id: `call_${turn}_${index}`,
    type: 'function',
    function: { name, arguments: message },
  }))
  return delta({ tool_calls: calls }) + ending('tool_calls')
}

let answers = 0
function speak(response) {
  // Answers of unlike length keep the leads out of step.
  let left = CHUNKS_AN_ANSWER + (Math.floor(answers++ / ASKED_AT_ONCE) % 19) * 3
  const timer = setInterval(() => {
    response.write(delta({ content: `${Date.now()} ` }))
    if (--left > 0) return
    clearInterval(timer)
    response.end(ending('stop'))
  }, 1000 / CHUNKS_A_SECOND)
  response.on('close', () => clearInterval(timer))
}

const server = createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
  const { messages, tools = [] } = await json(request)
  const names = tools.map((tool) => tool.function.name).filter((name) => name.startsWith('ask_'))
  const turn = messages.filter(({ role }) => role === 'assistant').length
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  if (names.length === 0) return speak(response)
  const next = Array.from({ length: ASKED_AT_ONCE }, (_, n) => names[(turn * ASKED_AT_ONCE + n) % names.length])
  response.end(ask(names[0].includes('lead') ? names : next, turn))
})
server.listen(0, '127.0.0.1', () => answerParent({ url: () => `http://127.0.0.1:${server.address().port}/v1` }))
