// A2A 1.0 over postMessage: the JSON-RPC bodies that HTTP would carry, each in an envelope.
import { work } from './agent.js'

const CHANNEL = 'a2a-postmessage'
const ENDED = ['TASK_STATE_COMPLETED', 'TASK_STATE_FAILED', 'TASK_STATE_CANCELED']
const CARD = {
  name: 'Notes board',
  description: 'Looks after the sticky notes on this page.',
  version: '1.0.0',
  supportedInterfaces: [{ url: 'postmessage://notes-board', protocolBinding: CHANNEL, protocolVersion: '1.0' }],
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'notes', name: 'Sticky notes', description: 'Reads, sums up and adds notes.', tags: ['notes'] }],
}

/** By task id: the `task`, the `stream` that is open for it, and the means to `stop` it or to `answer` its question. */
const jobs = new Map()
/** By context id: the conversation so far. */
const conversations = new Map()

const post = (type, id, body) =>
  postMessage({ channel: CHANNEL, type, payload: { jsonrpc: '2.0', id, ...body } }, location.origin)
const fault = (code, message) => Object.assign(new Error(message), { rpcCode: code })

function jobOf(id) {
  if (!jobs.has(id)) throw fault(-32001, 'The board has no such task.')
  return jobs.get(id)
}

function emit({ task, stream }, kind, update) {
  const result = { [kind]: { taskId: task.id, contextId: task.contextId, ...update } }
  if (stream !== undefined) post('stream-event', stream, { result })
}

/** Every state but working ends the stream. */
function setState(job, state, text) {
  if (ENDED.includes(job.task.status.state)) return
  const message = text && { messageId: crypto.randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] }
  job.task.status = { state, ...(message && { message }), timestamp: new Date().toISOString() }
  emit(job, 'statusUpdate', { status: job.task.status })
  if (state === 'TASK_STATE_WORKING' || job.stream === undefined) return
  post('stream-end', job.stream)
  job.stream = undefined
}

async function start(job, text) {
  const { id, contextId } = job.task
  const messages = [...(conversations.get(contextId) ?? []), { role: 'user', text }]
  const artifact = (text) => ({ artifactId: 'answer', parts: [{ text }] })
  let append = false
  try {
    const answer = await work(messages, {
      taskId: id,
      signal: job.stop.signal,
      onText(words) {
        emit(job, 'artifactUpdate', { artifact: artifact(words), append })
        append = true
      },
      ask: (question) =>
        new Promise((resolve) => {
          job.answer = resolve
          setState(job, 'TASK_STATE_INPUT_REQUIRED', question)
        }),
    })
    job.stop.signal.throwIfAborted()
    conversations.set(contextId, messages)
    // This replaces what was streamed, which includes whatever the model said between its tool calls.
    job.task.artifacts = [artifact(answer)]
    emit(job, 'artifactUpdate', { artifact: artifact(answer), lastChunk: true })
    setState(job, 'TASK_STATE_COMPLETED')
  } catch (error) {
    setState(job, 'TASK_STATE_FAILED', error.message)
  }
}

function newJob(contextId) {
  const task = { id: crypto.randomUUID(), contextId, status: { state: 'TASK_STATE_SUBMITTED' } }
  jobs.set(task.id, { task, stop: new AbortController() })
  return jobs.get(task.id)
}

const STREAMS = {
  SendStreamingMessage({ message }, stream) {
    const text = message?.parts?.flatMap((part) => part.text ?? JSON.stringify(part.data) ?? []).join('\n')
    if (!text) throw fault(-32602, 'The message needs some text.')
    const job = message.taskId ? jobOf(message.taskId) : newJob(message.contextId || crypto.randomUUID())
    if (message.taskId) {
      if (job.task.status.state !== 'TASK_STATE_INPUT_REQUIRED') throw fault(-32004, 'That task awaits no answer.')
      job.task.status = { state: 'TASK_STATE_WORKING' }
    }
    job.stream = stream
    post('stream-event', stream, { result: { task: job.task } })
    if (message.taskId) return job.answer(text)
    setState(job, 'TASK_STATE_WORKING')
    start(job, text)
  },
}

const REQUESTS = {
  GetAgentCard: () => CARD,
  GetTask: ({ id }) => jobOf(id).task,
  CancelTask({ id }) {
    const job = jobOf(id)
    if (ENDED.includes(job.task.status.state)) throw fault(-32002, 'That task has already ended.')
    job.stop.abort()
    job.answer?.('')
    setState(job, 'TASK_STATE_CANCELED')
    return job.task
  },
}

export function serveA2a() {
  addEventListener('message', ({ source, origin, data }) => {
    if (source !== window || origin !== location.origin || data?.channel !== CHANNEL) return
    const streams = data.type === 'stream-request'
    if (!streams && data.type !== 'request') return
    const { id, method, params = {} } = data.payload ?? {}
    const methods = streams ? STREAMS : REQUESTS
    try {
      if (!Object.hasOwn(methods, method)) throw fault(-32601, `The board has no method ${method}.`)
      const result = methods[method](params, id)
      if (!streams) post('response', id, { result })
    } catch ({ rpcCode = -32603, message }) {
      post(streams ? 'stream-end' : 'response', id, { error: { code: rpcCode, message } })
    }
  })
}
