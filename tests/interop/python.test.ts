import { execFile, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect, onTestFinished, test } from 'vitest'
import { asks, openDesk, wonders } from '../support/desk.ts'
import { serveDesk } from './served.ts'

const PEER = join(import.meta.dirname, 'peer.py')
/** Where this is set, the tests must run. */
const named = process.env.SWITCHBOARD_TEST_PYTHON
const python = named ?? 'python3'
const missing = !named && spawnSync(python, ['-c', 'import a2a.helpers, uvicorn']).status !== 0
if (missing) {
  process.stderr.write(
    'Skipped the tests against the Python A2A SDK. To run them, install tests/interop/requirements.txt, ' +
      'and name that Python in SWITCHBOARD_TEST_PYTHON.\n',
  )
}

describe.skipIf(missing).each(['JSONRPC', 'HTTP+JSON'])('the official Python SDK over %s', (binding) => {
  test('calls our agent, answers its question, lists and cancels', async () => {
    const desk = await serveDesk({ agents: { a: {} }, scripts: { a: wonders('Which day?') } })
    const { token } = await desk.addCaller('python')
    const { stdout } = await promisify(execFile)(python, [PEER, 'call', `${desk.served.url}/agents/a`, token, binding])
    expect(JSON.parse(stdout)).toEqual({
      question: 'Which day?',
      streamed: 'Heard Friday',
      stored: 'Heard Friday',
      states: ['TASK_STATE_COMPLETED', 'TASK_STATE_CANCELED'],
      listed: 2,
    })
  })

  test('serves an agent that our manager delegates to, with a question on the way', async () => {
    const peer = spawn(python, [PEER, 'serve', binding], { stdio: ['ignore', 'pipe', 'inherit'] })
    onTestFinished(() => void peer.kill('SIGKILL'))
    const url = String(await once(peer.stdout, 'data')).trim()
    const booker = { url, model: undefined, instructions: undefined }
    const desk = await openDesk({
      agents: { manager: { connections: ['booker'] }, booker },
      scripts: { manager: asks('booker') },
    })
    const { waiting } = await desk.run()
    expect(waiting).toMatchObject([{ agent: 'booker', wait: { question: 'Which day?' } }])
    expect(await desk.answer(waiting[0], 'Friday')).toMatchObject({ state: 'completed', text: 'Booked for Friday' })
  })
})
