import { describe, expect, test, vi } from 'vitest'
import { PATIENCE } from '../support/desk.ts'
import { claimsOf, deskFor } from './peer.ts'
import { startSdkPeer } from './sdk-peer.ts'

const ways = ['1.0', '0.3'].flatMap((dialect) =>
  ['JSONRPC', 'HTTP+JSON', 'GRPC'].flatMap((binding) =>
    [true, false].map((streaming) => ({ dialect, binding, streaming })),
  ),
)

describe.each(ways)('the official SDK in $dialect over $binding, streaming $streaming', (way) => {
  const open = async () => {
    const peer = await startSdkPeer(way)
    return { peer, desk: await deskFor(peer, peer.agent) }
  }

  test('text, data and files go both ways, and each envelope is on record without a finding', async () => {
    const { desk } = await open()
    const attachments = [
      { data: { rows: [1, 'two'], state: 'new' } },
      { raw: 'JVBERi0xLjc=', mediaType: 'application/pdf' },
      { url: 'http://127.0.0.1:1/scan.png', mediaType: 'image/png' },
    ]
    const run = await desk.run('hello', { attachments })
    expect([run.state, run.root.statusText]).toEqual(['completed', undefined])
    expect(run.root.artifacts[0].text).toBe('You said hello')
    const [{ artifacts }] = desk.sql('select artifacts from tasks')
    expect(desk.workbench.files.inflate(JSON.parse(artifacts)[1].parts)).toMatchObject(attachments)

    const [request, reply] = desk.envelopes(run.runId)
    expect(request).toMatchObject({ kind: 'request', from: 'user', to: 'far' })
    expect(reply).toMatchObject({ kind: way.streaming ? 'event' : 'reply', from: 'far', requestSeq: request.seq })
    expect(desk.sql(`select fact from journal where fact like '%"findings"%'`)).toEqual([])
    expect(run.root.claims).toMatchObject({ tasks: 1, unreported: 1 })
  })

  test('an answer carries the task and the context, across a restart; the next job only the context', async () => {
    const { peer, desk } = await open()
    const asked = await desk.run('book', { contextId: 'talk' })
    expect(asked.waiting[0].wait).toEqual({ kind: 'question', question: 'Which day?' })
    await desk.restart()
    expect((await desk.answer(asked.waiting[0], 'Friday')).text).toBe('You said Friday')
    await desk.run('more', { contextId: 'talk' })
    await desk.run('other')
    const tasks = desk.sql(
      `select body ->> 'taskId' as taskId, body ->> 'contextId' as contextId from journal where step_key = 'remote/ids'`,
    )
    expect(peer.heard[1]).toMatchObject(tasks[0])
    expect(tasks.map(({ contextId }) => contextId === tasks[0].contextId)).toEqual([true, true, false])
    expect(new Set(tasks.map(({ taskId }) => taskId)).size).toBe(3)
  })

  test('a bare message is an answer, and a failure keeps its reason', async () => {
    const { desk } = await open()
    expect((await desk.run('chat')).text).toBe('Just a message')
    expect((await desk.run('fail')).root).toMatchObject({ state: 'failed', statusText: 'Out of paper' })
  })

  test('Stop cancels the remote task', async () => {
    const { peer, desk } = await open()
    const runId = await desk.start('hang')
    await vi.waitFor(() => expect(peer.heard).toHaveLength(1), PATIENCE)
    await desk.workbench.runs.stop(runId)
    expect((await desk.settled(runId)).state).toBe('canceled')
    expect(peer.canceled).toHaveLength(1)
    expect(claimsOf(desk)).toHaveLength(1)
  })
})
