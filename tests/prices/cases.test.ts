import { describe, expect, test, vi } from 'vitest'
import { openVendorDesk } from '../models/vendor-server.ts'
import { STREAMS } from '../models/vendor-streams.ts'
import { startCli } from '../support/cli.ts'
import { PATIENCE } from '../support/desk.ts'

const CENT = 1e7
/** A hundred tokens of output cost a cent, and input costs nothing. */
const BY_OUTPUT = { input: 0, output: 100 }
const costing = (cents) => ({ text: 'Done', tokens: { input: 10, output: 100 * cents } })
const partly = (end) => ({ text: 'word '.repeat(100), edit: (events) => events.slice(0, 5), end })
const asking = (...agents) => ({
  ...costing(0.5),
  text: undefined,
  calls: agents.map((agent, n) => [`ask_${agent}`, { message: `Job ${n}` }]),
})
const CHAIN = { a: { connections: ['b'] }, b: { connections: ['c'] }, c: {} }

describe.each(Object.keys(STREAMS))('%s', (provider) => {
  const open = (answers, { price = BY_OUTPUT, ...rest } = {}) =>
    openVendorDesk(provider, answers, { model: { price }, ...rest })
  const expectOneEstimate = (desk) => {
    expect(desk.receipts().map(({ basis, costNano }) => [basis, costNano > 0])).toEqual([['estimated', true]])
    desk.expectBooksClosed()
  }

  test.each([
    ['cached input', { input: 1, cachedInput: 0.1, output: 0 }, { input: 10_000, cached: 9000, output: 5 }, 1_900_000],
    ['thinking', { input: 0, output: 10 }, { input: 10, output: 1000, reasoning: 900 }, CENT],
  ])('%s is counted once', async (_, price, tokens, costNano) => {
    const desk = await open([{ text: 'Hi', tokens }], { price })
    await desk.run()
    expect(desk.receipts()).toMatchObject([{ costNano, basis: 'reported', priceSource: 'the team file' }])
  })

  test('an answer without usage has an estimated receipt above zero', async () => {
    const edit = (events) =>
      JSON.parse(JSON.stringify(events, (key, value) => (/^usage/.test(key) ? undefined : value)))
    const desk = await open([{ text: 'Some words', edit }])
    expect((await desk.run()).text).toBe('Some words')
    expectOneEstimate(desk)
  })

  test('a socket dropped after 5 of 100 chunks gives one estimated receipt', async () => {
    const desk = await open([partly('drop')])
    expect((await desk.run()).state).toBe('failed')
    expectOneEstimate(desk)
  })

  test('Stop while the third level streams settles its hold, and starts no further call', async () => {
    const desk = await open([asking('b'), asking('c'), partly('never')], { agents: CHAIN })
    const runId = await desk.start('Go')
    const words = () => JSON.stringify(desk.workbench.runs.view(runId))
    await vi.waitFor(() => expect(words()).toContain('word word'), PATIENCE)
    await desk.workbench.runs.stop(runId)
    expect((await desk.settled(runId)).state).toBe('canceled')
    await vi.waitFor(() => expect(desk.receipts()).toHaveLength(3), PATIENCE)
    expect(desk.receipts()[2]).toMatchObject({ agent: 'c', basis: 'estimated' })
    expect(desk.receipts()[2].costNano).toBeGreaterThan(0)
    expect(desk.vendor.requests).toHaveLength(3)
    desk.expectBooksClosed()
  })

  test('three levels at 1, 2 and 3 cents make 6, and a refused try has no receipt', async () => {
    const busy = { refuse: { status: 429, body: {}, headers: { 'retry-after': '0' } } }
    const desk = await open([asking('b'), asking('c'), busy, costing(3), costing(1.5), costing(0.5)], { agents: CHAIN })
    const run = await desk.run()
    expect(run.spend).toMatchObject({ calls: 5, costNano: 6 * CENT })
    expect(desk.vendor.requests).toHaveLength(6)
    expect(['a', 'b', 'c'].map((agent) => desk.wallet(agent).spentNano)).toEqual([CENT, 2 * CENT, 3 * CENT])
    desk.expectBooksClosed()
  })

  test('a wrong price is mended by a correcting entry, and history stays', async () => {
    const desk = await open([costing(2)])
    const { runId } = await desk.run()
    desk.team.models.test.price = { input: 0, output: 50 }
    desk.save()
    await desk.workbench.books.reprice(desk.load(), runId)
    expect(desk.receipts()).toMatchObject([{ costNano: 2 * CENT }, { kind: 'correction', costNano: -CENT }])
  })

  test('with 10 cents left, three of eight parallel calls of 3 cents are sent', async () => {
    const desk = await open([asking(...Array(8).fill('b')), ...Array(8).fill(costing(3))], {
      agents: { a: { connections: ['b'] }, b: { maxOutputTokens: 300, wallet: { budget: 0.1 } } },
    })
    expect((await desk.run()).waiting).toHaveLength(5)
    expect(desk.vendor.requests).toHaveLength(1 + 3)
  })

  test('a paid model with no known price is not called', async () => {
    const desk = await openVendorDesk(provider, [], { model: { price: undefined } })
    expect((await desk.run()).root.statusText).toContain('Give the model a price')
    expect(desk.vendor.requests).toEqual([])
  })

  test('asking back along the chain is refused by name, and makes no call', async () => {
    const desk = await open([asking('b'), asking('a'), costing(0), costing(0)], {
      agents: { a: { connections: ['b'] }, b: { connections: ['a'] } },
    })
    expect((await desk.run()).tasksOf('a')).toHaveLength(1)
    expect(desk.vendor.requests).toHaveLength(4)
    expect(desk.vendor.requests[2].raw).toMatch(/a → b → a/i)
  })

  test('a manager that resends a failing job for ever is stopped, and what it spent is on the books', async () => {
    const failing = { refuse: { status: 400, body: {} } }
    const desk = await open(({ raw }) => (raw.includes('ask_b') ? { ...asking('b'), ...costing(1) } : failing), {
      agents: { a: { connections: ['b'] }, b: {} },
    })
    const run = await desk.run()
    expect(run.state).toBe('failed')
    expect(run.text).toContain('Done')
    expect(run.spend.costNano).toBe(CENT * desk.vendor.requests.filter(({ raw }) => raw.includes('ask_b')).length)
    desk.expectBooksClosed()
  })

  test('a process killed in mid-answer leaves no hold, and an estimate that counts some output', async () => {
    const desk = await open([partly('never')])
    desk.load()
    await desk.workbench.store.committed()
    const { child, done } = startCli(desk.dataDir, ['run', desk.path, 'Go'], { KEY: 'made-up' })
    await vi.waitFor(() => expect(desk.vendor.requests).toHaveLength(1), PATIENCE)
    child.kill('SIGKILL')
    await done
    await desk.restart()
    desk.workbench.runs.list({ limit: 1 })
    expectOneEstimate(desk)
  })
})
