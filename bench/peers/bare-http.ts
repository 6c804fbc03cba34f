// No agent library: the five calls and their parsing alone, as a ceiling for all the others.
import { createParser } from 'eventsource-parser'
import { request } from 'undici'
import { instructionsOf, MODEL, WORKERS } from '../rig/job.ts'

export function prepare(baseUrl) {
  const call = async (agent, contents) => {
    const messages = [instructionsOf(agent), ...contents].map((content) => ({ role: 'user', content }))
    const body = JSON.stringify({ model: MODEL, messages, stream: true })
    let text = ''
    const onEvent = ({ data }) => {
      if (data !== '[DONE]') text += JSON.parse(data).choices[0]?.delta.content ?? ''
    }
    createParser({ onEvent }).feed(
      await (await request(`${baseUrl}/chat/completions`, { method: 'POST', body })).body.text(),
    )
    return text
  }
  return async (prompt) => {
    const heard = [prompt]
    for (const worker of WORKERS) heard.push(await call(worker, [await call('manager', heard)]))
    return call('manager', heard)
  }
}
