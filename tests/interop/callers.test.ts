import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cliFor } from '../support/cli.ts'
import { asks, replies } from '../support/desk.ts'
import { message, serveDesk } from './served.ts'

const lastRun = (desk) => desk.settled(desk.workbench.runs.list({ limit: 1 })[0].runId)
const statusText = ({ result }) => result.task.status.message.parts[0].text

test('a token is printed once, stored hashed, limited to its agents, and dead once revoked', async () => {
  const desk = await serveDesk({ agents: { a: replies('x'), b: replies('y') } })
  const cli = cliFor(desk)
  const { stdout } = await cli('token', 'add', 'shop', '--agents', 'b', '--budget', '1.5')
  expect(stdout).toMatch(/^sb_\S+\n$/)
  const token = stdout.trim()
  const body = () =>
    JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message: message('Hi') } })
  const post = async (agent) => {
    const headers = { 'x-api-key': token, 'content-type': 'application/json' }
    return (await fetch(`${desk.served.url}/agents/${agent}/a2a`, { method: 'POST', headers, body: body() })).status
  }
  expect([await post('a'), await post('b')]).toEqual([403, 200])
  expect((await cli('token', 'add', 'shop')).status).toBe(2)
  await cli('token', 'revoke', 'shop')
  expect(await post('b')).toBe(401)
  expect((await cli('token', 'list', '--json')).json()).toMatchObject([
    { name: 'shop', agents: ['b'], budgetUsd: '1.5', revoked: true },
  ])
  for (const name of readdirSync(desk.dataDir).filter((name) => /\.db(-wal)?$/.test(name))) {
    expect(readFileSync(join(desk.dataDir, name), 'latin1')).not.toContain(token)
  }
})

test("a caller's daily budget holds under parallel requests, tells it nothing of our money, and can be raised", async () => {
  const desk = await serveDesk({
    model: { price: { input: 0, output: 100 } },
    agents: { a: { maxOutputTokens: 300 } },
    scripts: { a: () => ({ text: 'Done', tokens: { input: 1, output: 300 } }) },
  })
  const shop = await desk.addCaller('shop', { dailyBudgetNano: 1e8 })
  const replies = await Promise.all(Array.from({ length: 8 }, () => shop.send('Go')))
  expect(desk.server.requests).toHaveLength(3)
  const short = replies.find(({ result }) => result.task.status.state === 'TASK_STATE_INPUT_REQUIRED')
  expect(statusText(short)).toBe('Waiting for funds from the owner of this agent.')
  expect((await shop.send('Just do it', { taskId: short.result.task.id })).error.code).toBe(-32004)
  expect((await cliFor(desk)('ledger', desk.path, '--by', 'caller', '--json')).json().lines).toMatchObject([
    { caller: 'caller:shop', calls: 3, costUsd: '0.09' },
  ])

  desk.workbench.callers.change('shop', { dailyBudgetNano: 1e9 })
  const { runId } = desk.workbench.runs.list({ limit: 8 }).find(({ state }) => state === 'input-required')
  expect((await desk.resume(runId)).state).toBe('completed')
})

test("an approval is the owner's, and the caller sees the output only afterwards", async () => {
  const desk = await serveDesk({
    agents: { manager: { connections: ['a'] }, a: { approve: true } },
    scripts: { manager: asks('a'), a: () => ({ text: 'The draft' }) },
  })
  const shop = await desk.addCaller('shop')
  const { id } = (await shop.send('Go')).result.task
  expect((await shop.send('approve', { taskId: id })).error.code).toBe(-32004)
  expect(
    JSON.stringify([await shop.rpc('GetTask', { id }), await shop.rpc('ListTasks', { includeArtifacts: true })]),
  ).not.toContain('draft')
  await desk.answer((await lastRun(desk)).waiting[0], { kind: 'approve' })
  expect((await shop.rpc('GetTask', { id })).result.artifacts[0].parts).toEqual([{ text: 'The draft' }])
})

test('with callersApprove the caller judges the output, and only a plain yes approves it', async () => {
  const desk = await serveDesk({ agents: { a: replies('Dear {{text}}', { approve: true, callersApprove: true }) } })
  const shop = await desk.addCaller('shop')
  const [first, second] = [await shop.send('Ada'), await shop.send('Bo')]
  expect(statusText(first)).toContain('Dear Ada')
  const judge = (reply, text) => shop.send(text, { taskId: reply.result.task.id })
  expect((await judge(first, 'approve, but change the name')).error.code).toBe(-32602)
  expect((await judge(first, 'Approve.')).result.task.status.state).toBe('TASK_STATE_COMPLETED')
  expect(statusText(await judge(second, 'refuse: too curt'))).toContain('too curt')
})

test('the same message sent twice runs once, but the same id with other words runs again', async () => {
  const desk = await serveDesk({ agents: { a: {} } })
  const shop = await desk.addCaller('shop')
  const ids = (await Promise.all(['One', 'One', 'Two'].map((text) => shop.send(text, { messageId: 'same' })))).map(
    ({ result }) => result.task.id,
  )
  expect([ids[0] === ids[1], ids[0] === ids[2], desk.server.requests.length]).toEqual([true, false, 2])
})
