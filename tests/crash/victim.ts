// The built program in a process of its own, and a caller of it.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { EventSourceParserStream } from 'eventsource-parser/stream'
import { expect, onTestFinished } from 'vitest'
import { BIN } from '../server/serve-process.ts'

/** `wrapper` is a command that starts the program, such as one that limits it. */
export function launch(dataDir, args, wrapper = []) {
  const [command, ...rest] = [...wrapper, process.execPath, BIN, ...args, '--data', dataDir, '--json']
  const child = spawn(command, rest, { stdio: ['ignore', 'pipe', 'pipe'] })
  const kill = () => void child.kill('SIGKILL')
  onTestFinished(kill)
  const told = []
  createInterface(child.stderr).on('line', (line) => told.push(line))
  const ended = once(child, 'close').then(([status, signal]) => ({ status, signal }))
  const firstLine = Promise.race([once(createInterface(child.stdout), 'line'), ended.then(() => [])])
  /** The address of a server, or undefined if it died first. */
  const url = () => firstLine.then(([line]) => line && JSON.parse(line).url)
  return { child, kill, told, ended, url }
}

export const launchServer = (dataDir, path, wrapper = []) =>
  launch(dataDir, ['serve', path, '--port', '0', '--anonymous', '--trust'], wrapper)

export const messageWith = (text, taskId = undefined) => ({
  message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], taskId },
})

export function post(url, agent, method, params) {
  return fetch(`${url}/agents/${agent}/a2a`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'a2a-version': '1.0' },
    body: JSON.stringify({ jsonrpc: '2.0', id: randomUUID(), method, params }),
  })
}

/** Streams a job and answers what it asks, until it rests or the server dies. `hear` gets each envelope. */
export async function callAndAnswer(url, job, hear) {
  for (let params = messageWith(job); ; ) {
    let last = null
    try {
      const response = await post(url, 'manager', 'SendStreamingMessage', params)
      expect(response.headers.get('content-type')).toContain('text/event-stream')
      const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream())
      for await (const { data } of events) {
        hear(data)
        last = JSON.parse(data).result?.statusUpdate
      }
    } catch (error) {
      if (error instanceof TypeError && error.cause) return
      throw error
    }
    const message = last?.status.message
    if (message?.metadata?.['urn:switchboard:waiting-for'] !== 'caller') return
    params = messageWith(message.parts[0].text.startsWith('Signer') ? 'approve' : 'yes', last.taskId)
  }
}
