import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { expect, test, vi } from 'vitest'
import { gate, PATIENCE, replies, runsModule, wonders } from '../support/desk.ts'
import { envelope, eventsIn, host, message } from './host.ts'

const completed = (served) =>
  vi.waitFor(() => expect(served.sql('select state from tasks')).toEqual([{ state: 'completed' }]), PATIENCE)

test('a subscriber that reads nothing is sent only a part, holds up no task, and gets the rest when it reads', async () => {
  const flood = 'export default (_, task) => { for (let n = 0; n < 3000; n++) task.write(String(n).padEnd(10_000)) }'
  const served = await host({ agents: { a: runsModule('flood.mjs') }, files: { 'flood.mjs': flood } })
  const call = request(`${served.url}/a2a`, { method: 'POST', headers: { 'x-api-key': served.token } })
  const [reply] = await once(
    call.end(JSON.stringify(envelope('SendStreamingMessage', { message: message('Go') }))),
    'response',
  )
  await completed(served)
  const [{ sent }] = served.sql(`select count(*) as sent from journal where envelope ->> 'kind' = 'event'`) as {
    sent: number
  }[]
  expect(sent).toBeLessThan(2000)
  const chunks = eventsIn(await text(reply)).flatMap(
    ({ result }) => result.artifactUpdate?.artifact.parts[0].text || [],
  )
  expect(chunks.map(Number)).toEqual(Array.from({ length: 3000 }, (_, n) => n))
})

test('subscribers that vanish free their places and do not disturb the task', async () => {
  const held = gate()
  const served = await host({ agents: { a: {} }, scripts: { a: () => ({ text: 'Slowly', until: held.promise }) } })
  const { id } = (
    await served.rpc('SendMessage', { message: message('Go'), configuration: { returnImmediately: true } })
  ).result.task
  const leave = new AbortController()
  const subscribe = (signal = undefined) =>
    served.request(`/agents/a/rest/tasks/${id}:subscribe`, undefined, { signal })
  const crowd = await Promise.all(Array.from({ length: 256 }, () => subscribe(leave.signal)))
  expect((await subscribe()).status).toBe(429)
  expect(crowd.every(({ ok }) => ok)).toBe(true)
  leave.abort()
  await vi.waitFor(async () => expect((await served.rpc('GetTask', { id })).result).toBeDefined(), PATIENCE)
  const stayer = await subscribe()
  held.resolve()
  expect(eventsIn(await stayer.text()).at(-1).statusUpdate.status.state).toBe('TASK_STATE_COMPLETED')
})

test('a quiet stream gets heartbeats', async ({ onTestFinished }) => {
  const served = await host({ agents: { a: {} }, scripts: { a: wonders('When?') } })
  const { id } = (await served.rpc('SendMessage', { message: message('Go') })).result.task
  vi.useFakeTimers({ toFake: ['setInterval'] })
  onTestFinished(() => void vi.useRealTimers())
  const reader = (await served.request('/a2a', envelope('SubscribeToTask', { id }))).body
    .pipeThrough(new TextDecoderStream())
    .getReader()
  expect((await reader.read()).value).toContain('When?')
  vi.advanceTimersByTime(15_000)
  expect((await reader.read()).value).toBe(':\n\n')
})

test('a 0.3 stream that pauses marks its last event as final', async () => {
  const served = await host({ agents: { a: {} }, scripts: { a: wonders('When?') } })
  const params = { message: { messageId: 'm', role: 'user', parts: [{ kind: 'text', text: 'Go' }] } }
  const events = eventsIn(await (await served.request('/a2a', envelope('message/stream', params))).text())
  expect(events.at(-1).result).toMatchObject({
    kind: 'status-update',
    final: true,
    status: { state: 'input-required' },
  })
})

test('tasks/get is answered in the dialect of its address, and recorded as it was sent', async () => {
  const served = await host({ agents: { a: replies('Hi') } })
  const { id } = (await served.rpc('SendMessage', { message: message('Go') })).result.task
  const early = await served.json('/v1/a2a/a', envelope('tasks/get', { id }))
  const later = await served.json('/a2a', envelope('tasks/get', { id }))
  expect(early.result).toMatchObject({ taskId: id, status: 'completed', artifacts: [{ content: 'Hi' }] })
  expect(later.result).toMatchObject({ kind: 'task', id, status: { state: 'completed' } })
  const [{ runId }] = served.sql('select run_id as runId from tasks') as { runId: string }[]
  const asked = envelope('tasks/get', { id })
  expect(
    served
      .envelopes(runId)
      .slice(2)
      .map(({ body }) => body),
  ).toEqual([asked, early, asked, later])
})
