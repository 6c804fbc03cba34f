import { randomUUID } from 'node:crypto'
import { asks, openDesk, unquote } from '../support/desk.ts'

const words = (field) => ({ type: 'object', properties: { [field]: { type: 'string' } }, required: [field] })
export const USER_SAYS = (text) => ({ system: 'board', messages: [{ role: 'user', text }] })

/**
 * A notes board behind a `PageHost`. `agent` is its own agent over A2A, given the message and a way to reply; by
 * default it thinks with the lent model, as `ask_page_agent` does.
 */
export function scriptedPage({ agent = thinksAloud, card = true, agentTool = true } = {}) {
  const thoughts = new Map()
  const page = {
    notes: [],
    opened: [],
    /** All that Switchboard has sent it. */
    heard: [],
    tasks: new Map(),
    shown: 0,
    closed: 0,
    post: (_message) => {},
    leave: (_reason) => {},
    tools: {
      list_notes: { annotations: { readOnlyHint: true }, run: () => ({ notes: page.notes }) },
      add_note: {
        inputSchema: words('text'),
        run: ({ text }) => ({ content: [{ type: 'text', text: `Note ${page.notes.push(text)} added` }] }),
      },
      ...(agentTool && {
        ask_page_agent: {
          inputSchema: words('request'),
          run: async ({ request }) => (await page.think(USER_SAYS(request))).text,
        },
      }),
    },
    listTools: () =>
      page.post({
        kind: 'tools',
        tools: Object.entries(page.tools).map(([name, { run, ...rest }]) => ({ name, ...rest })),
      }),
    requests: (method) => page.heard.flatMap(({ envelope }) => (envelope?.payload.method === method ? envelope : [])),
    think(request, onText = (_text) => {}) {
      const thinkId = randomUUID()
      const { promise, resolve, reject } = Promise.withResolvers()
      thoughts.set(thinkId, { resolve, reject, onText })
      page.post({ kind: 'think', thinkId, request })
      return promise
    },
    async open(target) {
      page.opened.push(target)
      return {
        send(message) {
          page.heard.push(message)
          setImmediate(hear, structuredClone(message))
        },
        onMessage(listener) {
          page.post = listener
          page.listTools()
        },
        onGone: (listener) => (page.leave = listener),
        show: () => page.shown++,
        close: () => page.closed++,
      }
    },
  }

  async function hear({ kind, callId, name, input, envelope, thinkId, text, result, message }) {
    if (kind === 'think-text') thoughts.get(thinkId).onText(text)
    if (kind === 'think-result') thoughts.get(thinkId).resolve(result)
    if (kind === 'think-refusal') thoughts.get(thinkId).reject(new Error(message))
    if (kind === 'a2a' && card) await serve(envelope.payload)
    if (kind !== 'tool-call') return
    try {
      page.post({ kind: 'tool-result', callId, result: await page.tools[name].run(input) })
    } catch (error) {
      page.post({ kind: 'tool-result', callId, error: error.message })
    }
  }

  async function serve({ id, method, params }) {
    const post = (type, rest = {}) =>
      page.post({
        kind: 'a2a',
        envelope: { channel: 'a2a-postmessage', type, payload: { jsonrpc: '2.0', id, ...rest } },
      })
    if (method === 'GetAgentCard') return post('response', { result: { name: 'Board', description: 'Keeps notes' } })
    if (method !== 'SendStreamingMessage') return post('response', { result: page.tasks.get(params.id) })
    const { taskId = randomUUID(), contextId = randomUUID(), parts } = params.message
    const event = (result) => post('stream-event', { result })
    const status = (state, text = undefined) => {
      const message = text && { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] }
      event({ statusUpdate: { taskId, contextId, status: { state: `TASK_STATE_${state}`, message } } })
    }
    const write = (part, append = true) =>
      event({ artifactUpdate: { taskId, contextId, append, artifact: { artifactId: 'a', parts: [part] } } })
    event({ task: { id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } } })
    const turn = { page, taskId, text: parts[0].text, isAnswer: 'taskId' in params.message, status, write, post }
    await agent(turn).catch((error) => status('FAILED', error.message))
    post('stream-end')
  }
  return page
}

async function thinksAloud({ page, taskId, text, write, status }) {
  await page.think({ taskId, ...USER_SAYS(text) }, (words) => write({ text: words }))
  status('COMPLETED')
}

/** A visitor that uses whatever its channel gives it, and the board. */
export async function openBoard({ board = {}, script = {}, scripts = {}, ...more } = {}) {
  const desk = await openDesk({
    agents: { visitor: { connections: ['board'] }, board: { page: 'board.html', lendModel: true, ...board } },
    scripts: {
      visitor: (heard) => {
        if (heard.tools.includes('ask_board')) return asks('board')(heard)
        return heard.results.length > 0
          ? { text: unquote(heard.results[0]) }
          : { calls: [['board_add_note', { text: 'Milk' }]] }
      },
      ...scripts,
    },
    ...more,
  })
  const page = scriptedPage(script)
  desk.workbench.pages.host = page
  return { desk, page, askBoard: (prompt = 'Go', options = {}) => desk.run(prompt, { agent: 'board', ...options }) }
}
