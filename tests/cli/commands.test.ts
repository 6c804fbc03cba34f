import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { cliFor, startCli } from '../support/cli.ts'
import { asks, gate, openDesk, PATIENCE, replies, runsModule, wonders } from '../support/desk.ts'

test('run prints the answer and exact costs, and runs, log and ledger agree with it', async () => {
  const tokens = { input: 100, cached: 40, output: 30 }
  const desk = await openDesk({
    agents: { manager: { connections: ['a'] }, a: { fee: 0.5 } },
    scripts: {
      manager: (heard) => ({ ...asks('a')(heard), tokens }),
      a: () => ({ text: 'Hello \u001b[2Jthere', tokens }),
    },
  })
  const cli = cliFor(desk)
  const result = await cli('run', desk.path, 'Go', '--json')
  const run = result.json()
  expect(result.status).toBe(0)
  expect(result.stderr).toMatch(/✓ manager.*\$0\.0013 own, \$0\.0019 in all/)
  expect(run).toMatchObject({
    state: 'completed',
    text: 'Hello \u001b[2Jthere',
    costUsd: '0.001926',
    agents: {
      manager: {
        calls: 2,
        inputTokens: 200,
        cachedInputTokens: 80,
        outputTokens: 60,
        costUsd: '0.001284',
        basis: 'reported',
      },
    },
    waiting: [],
  })
  const [runs, log, ledger, csv] = await Promise.all([
    cli('runs', '--json'),
    cli('log', run.runId, '--json'),
    cli('ledger', desk.path, '--json'),
    cli('ledger', desk.path, '--csv'),
  ])
  expect(runs.json()).toMatchObject([{ runId: run.runId, state: 'completed', costUsd: '0.001926' }])
  expect(ledger.json()).toEqual({ costUsd: run.costUsd, agents: run.agents })
  expect(csv.stdout).toContain('\na,1,100,40,30,0.000642,reported,0,0.5\n')
  const lines = log.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(lines.map(({ body }) => body)).toEqual(desk.envelopes(run.runId).map(({ body }) => body))
  expect(Object.keys(lines[0])).toEqual(['seq', 'at', 'from', 'to', 'taskId', 'body'])

  writeFileSync(join(desk.dir, 'notes.txt'), 'Some notes')
  const plain = await cli('run', desk.path, 'Again', '--continue', run.runId, '--file', join(desk.dir, 'notes.txt'))
  expect(plain.stdout).toMatch(/Hello \[2Jthere\n[\s\S]*Total +3 +300 +120 +90 +\$0\.0019/)
  expect(desk.requestsOf('manager')[2].body.messages.slice(1)).toMatchObject([
    { content: 'Go' },
    {},
    { content: expect.stringContaining('Some notes') },
  ])
})

test('a question and an approval are answered from other processes', async () => {
  const desk = await openDesk({ agents: { a: { approve: true } }, scripts: { a: wonders('Which day?') } })
  const cli = cliFor(desk)
  const asked = await cli('run', desk.path, 'Book it', '--json')
  const [{ taskId }] = asked.json().waiting
  expect([asked.status, asked.json().waiting]).toEqual([
    3,
    [{ taskId, turn: 0, agent: 'a', kind: 'question', question: 'Which day?' }],
  ])
  expect((await cli('answer', taskId, 'Friday', '--json')).json().waiting).toMatchObject([
    { taskId, kind: 'approval', output: 'Heard Friday' },
  ])
  expect(await cli('answer', taskId, 'sure')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('approve [--edit'),
  })
  expect((await cli('answer', taskId, 'approve', '--edit', 'Booked', '--json')).json()).toMatchObject({
    state: 'completed',
    text: 'Booked',
  })
  expect((await cli('answer', taskId, 'approve')).status).toBe(2)
})

test('a printed command answers only the wait that it was printed for', async () => {
  const desk = await openDesk({ agents: { a: { approve: true } }, scripts: { a: wonders('Which day?') } })
  const cli = cliFor(desk)
  const printed = ({ stdout }) =>
    /switchboard (answer .* --turn \d+)/.exec(stdout)[1].replace('"your answer"', 'approve')
  const first = printed(await cli('run', desk.path, 'Book it')).split(' ')
  const second = printed(await cli(...first))
  expect(await cli(...first)).toMatchObject({ status: 2, stderr: expect.stringContaining('answered elsewhere') })
  expect(printed(await cli('inbox'))).toBe(second)
  expect((await cli(...second.split(' '))).status).toBe(0)
})

test('a run that is short of funds goes on after a top-up and a higher cap', async () => {
  const desk = await openDesk({ agents: { a: { wallet: { budget: 0 } } } })
  const cli = cliFor(desk)
  const { runId, waiting } = (await cli('run', desk.path, 'Go', '--max-cost', '0.001', '--json')).json()
  expect(waiting).toMatchObject([{ kind: 'funds', limit: 'wallet' }])
  expect((await cli('wallet', desk.path, 'a', '--add', '1', '--json')).json()).toMatchObject([
    { agent: 'a', leftUsd: '1' },
  ])
  expect(await cli('resume', runId)).toMatchObject({ status: 3, stdout: expect.stringContaining('--max-cost') })
  expect((await cli('resume', runId, '--max-cost', '1')).status).toBe(0)
  expect(desk.server.requests).toHaveLength(1)
})

test('a killed process leaves no hold, and resume repeats no finished call', async () => {
  let stall = gate().promise
  const desk = await openDesk({
    agents: { manager: { connections: ['a'] }, a: { fee: 1 } },
    scripts: { manager: asks('a'), a: () => ({ text: 'Words', until: stall }) },
  })
  const { child, done } = startCli(desk.dataDir, ['run', desk.path, 'Go'])
  await vi.waitFor(() => expect(desk.requestsOf('a')).toHaveLength(1), PATIENCE)
  await desk.restart()
  expect(desk.workbench.runs.list({ limit: 1 })[0].state).toBe('working')
  child.kill('SIGKILL')
  await done
  await desk.restart()
  const [{ runId, state }] = desk.workbench.runs.list({ limit: 1 })
  expect(state).toBe('interrupted')
  expect(desk.sql(`select id from tasks where state = 'working'`)).toEqual([])
  expect(desk.receipts().map(({ basis, costNano }) => [basis, costNano > 0])).toEqual([
    ['reported', true],
    ['estimated', true],
  ])
  desk.expectBooksClosed()
  await desk.workbench.store.committed()
  stall = undefined
  expect((await cliFor(desk)('resume', runId, '--json')).json()).toMatchObject({
    text: 'Words',
    agents: { a: { feesEarnedUsd: '1' } },
  })
  expect(desk.requestsOf('manager')).toHaveLength(2)
})

test.skipIf(process.platform === 'win32')('Ctrl-C stops the run and settles its call', async () => {
  const desk = await openDesk({ agents: { a: {} }, scripts: { a: () => ({ text: 'Words', until: gate().promise }) } })
  const { child, done } = startCli(desk.dataDir, ['run', desk.path, 'Go', '--json'])
  await vi.waitFor(() => expect(desk.server.requests).toHaveLength(1), PATIENCE)
  child.kill('SIGINT')
  const result = await done
  expect([result.status, result.json().state, result.json().agents.a.basis]).toEqual([1, 'canceled', 'estimated'])
})

test('a module runs only with --trust, and what it prints stays out of the JSON', async () => {
  const desk = await openDesk({
    agents: { a: runsModule('a.js') },
    files: { 'a.js': `export default () => { console.log('noise'); return 'ran' }` },
  })
  const cli = cliFor(desk)
  expect(await cli('run', desk.path, 'Go', '--json')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/a\.js[\s\S]*--trust/),
  })
  expect((await cli('run', desk.path, 'Go', '--json', '--trust')).json().text).toBe('ran')
})

test('wrong usage and a bad team file exit 2, and a rejected prompt 1', async () => {
  const desk = await openDesk({
    agents: { a: { model: 'none', skills: [{ id: 'hi', patterns: ['hi'], reply: 'Hi' }] }, b: replies('x') },
  })
  const cli = cliFor(desk)
  const bad = join(desk.dir, 'bad.yaml')
  writeFileSync(bad, 'switchboard: 1\nname: Bad\nagents:\n  writer:\n    then: [edtor]\n  editor: {}\n')
  const results = await Promise.all([
    cli('check', desk.path),
    cli('run', desk.path, 'Dance'),
    cli('check', bad),
    cli('run', bad, 'Go'),
    cli('run', desk.path, 'hi', '--agent', 'nobody'),
    cli('run', desk.path, 'hi', '--max-cost', '1,5'),
    cli('log', 'no-such-run'),
    cli('run'),
  ])
  expect(results.map(({ status }) => status)).toEqual([0, 1, 2, 2, 2, 2, 2, 2])
  expect(results[2].stderr).toMatch(/bad\.yaml:5: .*edtor.*editor/)
})
