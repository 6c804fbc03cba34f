import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks'
import { expect, test } from 'vitest'
import { host } from '../a2a-server/host.ts'
import { gate, wonders } from '../support/desk.ts'
import { accept, overHttp, overStdio } from './clients.ts'

test.each([
  ['HTTP', overHttp],
  ['stdio', overStdio],
])('a client with the Tasks extension polls, answers and cancels over %s', async (_, connect) => {
  const never = gate()
  const scripts = { curious: wonders('Which city?'), slow: () => ({ text: 'a', until: never.promise }) }
  const desk = await host({ agents: { curious: {}, slow: {} }, scripts })
  const tasks = new TasksClientExtension()
  await connect(desk, { extensions: [tasks], elicit: () => expect.unreachable() })
  const start = async (name) => (await tasks.callTool({ name, arguments: { message: 'Go' } })).task.taskId

  const id = await start('ask_curious')
  const onUpdate = async ({ inputRequests = {} }) => {
    for (const key of Object.keys(inputRequests)) await tasks.update(id, { [key]: accept('Oslo') })
  }
  const { result } = await tasks.waitFor(id, { pollIntervalMs: 20, onUpdate })
  expect(result.structuredContent.text).toContain('Oslo')

  const slow = await start('ask_slow')
  const others = new TasksClientExtension()
  await overHttp(desk, { token: desk.workbench.callers.add('bob'), extensions: [others] })
  await expect(others.get(slow)).rejects.toThrow(/not found/i)
  await expect(others.cancel(slow)).rejects.toThrow(/not found/i)
  expect((await tasks.get(slow)).status).toBe('working')
  await tasks.cancel(slow)
  expect((await tasks.get(slow)).status).toBe('cancelled')
})
