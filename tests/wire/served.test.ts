import { execFile, spawnSync } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { curlOf } from '../../agents/domain/curl.ts'
import { messageToResend } from '../../agents/domain/resend.ts'
import { serveDesk } from '../interop/served.ts'
import { asks } from '../support/desk.ts'
import { find, readPages } from './log.ts'

const hasCurl = process.platform !== 'win32' && spawnSync('curl', ['--version']).status === 0

test.skipIf(!hasCurl)('the curl line of a local delegation works against the served team', async () => {
  const desk = await serveDesk({ agents: { manager: { connections: ['a'] }, a: {} }, scripts: { manager: asks('a') } })
  const { token } = await desk.addCaller('ada')
  const { wire } = desk.workbench
  const [request] = find(wire, { runId: (await desk.run()).runId }, { agent: 'a' })
  const command = curlOf(wire.detail(request.seq), desk.served.url)
  const { stdout } = await promisify(execFile)('sh', ['-c', command], { env: { PATH: process.env.PATH, TOKEN: token } })
  expect(stdout).toContain('TASK_STATE_COMPLETED')
  expect(desk.requestsOf('a').map(({ prompt }) => prompt)).toEqual(Array(2).fill(expect.stringContaining('Job 1')))
})

test.each([
  ['SendStreamingMessage', { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Hi' }] }],
  ['message/stream', { kind: 'message', messageId: 'm', role: 'user', parts: [{ kind: 'text', text: 'Hi' }] }],
  ['tasks/sendSubscribe', { role: 'user', parts: [{ type: 'text', text: 'Hi' }] }],
])('a caller’s %s is paired, joined and fit to send again', async (method, message) => {
  const desk = await serveDesk({ agents: { a: {} } })
  await (await desk.addCaller('ada')).rpc(method, { message })
  const { wire } = desk.workbench
  const scope = { teamId: desk.load().id }
  const [request] = find(wire, scope)
  expect(request).toMatchObject({ method, outcome: { ended: true, state: 'completed' } })
  expect(readPages((query) => wire.streamedText(query), { scope }).join('')).toBe('a is done')
  expect(messageToResend(wire.body(request.seq)).parts).toEqual([{ text: 'Hi' }])
})
