import { randomUUID } from 'node:crypto'
import { createParser } from 'eventsource-parser'
import { Pool } from 'undici'
import { expectSame } from './job.ts'

const textOf = (artifact) => artifact.parts.map(({ text }) => text).join('')

/** A lean A2A 1.0 caller, the same for every server. Each lane keeps to one of the tokens. */
export function a2aClient(address, tokens = ['none']) {
  const { origin, pathname: path } = new URL(address)
  const pool = new Pool(origin, { headersTimeout: 0, bodyTimeout: 0 })
  const post = async (method, text, lane) => {
    const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }] }
    const authorization = `Bearer ${tokens[lane % tokens.length]}`
    const headers = { 'content-type': 'application/json', 'a2a-version': '1.0', authorization }
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { message } })
    return (await pool.request({ path, method: 'POST', headers, body })).body
  }
  return {
    /** The text of the completed task. */
    async send(text, lane = 0) {
      const reply = await (await post('SendMessage', text, lane)).json()
      expectSame(reply.result?.task.status.state ?? reply.error.message, 'TASK_STATE_COMPLETED', 'The state')
      return reply.result.task.artifacts.map(textOf).join('')
    },
    /** The streamed text, and how many chunks had some. */
    async stream(text, lane = 0) {
      const heard = { text: '', chunks: 0, state: '' }
      const onEvent = ({ data }) => {
        const { artifactUpdate, statusUpdate } = JSON.parse(data).result
        const words = artifactUpdate ? textOf(artifactUpdate.artifact) : ''
        heard.text += words
        if (words) heard.chunks += 1
        heard.state = statusUpdate?.status.state ?? heard.state
      }
      const parser = createParser({ onEvent })
      const body = await post('SendStreamingMessage', text, lane)
      for await (const piece of body.setEncoding('utf8')) parser.feed(piece)
      expectSame(heard.state, 'TASK_STATE_COMPLETED', 'The state')
      return heard
    },
    close: () => pool.destroy(),
  }
}
