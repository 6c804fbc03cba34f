import { describe, expect, test, vi } from 'vitest'
import { asks, gate, openDesk, PATIENCE, replies } from '../support/desk.ts'

const CENT = 1e7
/** Only output costs, a cent for 100 tokens, so a call's hold is its cap on output. */
const byOutput = { price: { input: 0, output: 100 } }
const costing =
  (cents, script = () => ({ text: 'Done' })) =>
  (heard) => ({ ...script(heard), tokens: { input: 1, output: cents * 100 } })

describe('cost', () => {
  test.each([
    ['inside the input', { prompt_tokens: 10_000, prompt_tokens_details: { cached_tokens: 9000 } }],
    ['inside it, as hits', { prompt_tokens: 10_000, prompt_cache_hit_tokens: 9000, total_tokens: 10_000 }],
    ['beside the input', { prompt_tokens: 1000, cache_read_input_tokens: 9000 }],
    ['beside it, with a total', { prompt_tokens: 1000, cache_read_input_tokens: 9000, total_tokens: 10_000 }],
  ])('cached tokens reported %s are counted once', async (_, usage) => {
    const desk = await openDesk({
      model: { price: { input: 1, cachedInput: 0.1, output: 10 } },
      agents: { a: { instructions: `a\n${'x'.repeat(10_000)}` } },
      scripts: { a: () => ({ text: 'Hi', usage: { completion_tokens: 0, ...usage } }) },
    })
    expect((await desk.run()).spend).toMatchObject({
      costNano: 1_900_000,
      inputTokens: 10_000,
      cachedInputTokens: 9000,
      basis: 'reported',
    })
    expect(desk.receipts()).toMatchObject([
      { rawUsage: usage, rates: { input: 1e9, cachedInput: 1e8, cacheWrite: 1e9 }, askedBy: 'user', owner: 'me' },
    ])
  })

  test.each([
    [
      'inside the output',
      { completion_tokens: 1000, total_tokens: 1005, completion_tokens_details: { reasoning_tokens: 900 } },
    ],
    ['beside the output', { completion_tokens: 100, completion_tokens_details: { reasoning_tokens: 900 } }],
    ['only in the total', { completion_tokens: 100, total_tokens: 1005 }],
  ])('thinking reported %s is paid for once', async (_, usage) => {
    const desk = await openDesk({
      model: { price: { input: 0, output: 10 } },
      agents: { a: {} },
      scripts: { a: () => ({ text: 'Hi', usage: { prompt_tokens: 5, ...usage } }) },
    })
    expect((await desk.run()).spend.costNano).toBe(CENT)
  })

  test.each([
    [null],
    [{}],
    [{ prompt_tokens: 0, completion_tokens: 0 }],
    [{ prompt_tokens: -5, completion_tokens: 1 }],
  ])('usage of %j gives an estimate above zero', async (usage) => {
    const desk = await openDesk({ agents: { a: {} }, scripts: { a: () => ({ text: 'Some words', usage }) } })
    const { state, spend } = await desk.run()
    expect([state, spend.basis, spend.costNano > 0]).toEqual(['completed', 'estimated', true])
  })

  test('a socket dropped after 5 chunks gives one estimated receipt, and keeps the words', async () => {
    const desk = await openDesk({
      agents: { a: {} },
      scripts: { a: () => ({ text: 'one two three four five', drop: true }) },
    })
    const run = await desk.run()
    expect(run).toMatchObject({ state: 'failed', text: 'one two three four five' })
    expect(desk.receipts()).toMatchObject([{ basis: 'estimated', usage: { outputTokens: 6 } }])
    desk.expectBooksClosed()
  })

  test('nested agents that cost 1, 2 and 3 cents make 6, with own and total apart', async () => {
    const desk = await openDesk({
      model: byOutput,
      agents: { a: { connections: ['b'] }, b: { connections: ['c'] }, c: {} },
      scripts: { a: costing(0.5, asks('b')), b: costing(1, asks('c')), c: costing(3) },
    })
    const run = await desk.run()
    expect(Object.values(run.tasks).map(({ own, total }) => [own.costNano / CENT, total.costNano / CENT])).toEqual([
      [1, 6],
      [2, 5],
      [3, 3],
    ])
    expect(
      desk.workbench.books.reports.byAgent({ teamId: 'test-team' }).map(({ spend }) => spend.costNano / CENT),
    ).toEqual([1, 2, 3])
    expect(desk.workbench.runs.list({ limit: 1 })[0].costNano).toBe(6 * CENT)
  })

  test('with three levels and one retry, receipts equal the billable requests', async () => {
    const tries = [{ error: { status: 429, headers: { 'retry-after': '0' } } }]
    const desk = await openDesk({
      agents: { a: { connections: ['b'] }, b: { connections: ['c'] }, c: {} },
      scripts: { a: asks('b'), b: asks('c'), c: () => tries.shift() },
    })
    const run = await desk.run()
    expect(desk.server.requests).toHaveLength(6)
    expect(desk.receipts().map(({ costNano }) => costNano)).toEqual(desk.server.bills.map(({ nano }) => nano))
    expect(run.notes[0].text).toContain('Trying again')
    desk.expectBooksClosed()
  })

  test('a wrong price is mended by a correcting entry, and history stays', async () => {
    const desk = await openDesk({ model: byOutput, agents: { a: {} }, scripts: { a: costing(10) } })
    const { runId } = await desk.run()
    desk.team.models.test.price = { input: 0, output: 10 }
    desk.save()
    expect(await desk.workbench.books.reprice(desk.load(), runId)).toBe(-9 * CENT)
    expect(await desk.workbench.books.reprice(desk.load(), runId)).toBe(0)
    expect(desk.receipts().map(({ kind, costNano }) => [kind, costNano / CENT])).toEqual([
      ['receipt', 10],
      ['correction', -9],
    ])
    expect((await desk.settled(runId)).spend).toMatchObject({ calls: 1, costNano: CENT })
    expect(() => desk.workbench.store.sql('update entries set amount_nano = 0').run()).toThrow('never change')
    desk.expectBooksClosed()
  })

  test('a bill above the hold is recorded as it is, and flagged', async () => {
    const desk = await openDesk({
      model: byOutput,
      agents: { a: { maxOutputTokens: 100 } },
      scripts: { a: costing(5) },
    })
    expect((await desk.run()).notes[0].text).toContain('billed more')
    expect(desk.receipts()).toMatchObject([{ costNano: 5 * CENT, heldNano: CENT }])
  })
})

describe('prices', () => {
  test('a paid model with no known price is not called', async () => {
    const desk = await openDesk({
      agents: { a: {} },
      model: { price: undefined, apiKeyEnv: 'KEY' },
      env: { KEY: 'sk-1' },
    })
    expect((await desk.run()).root).toMatchObject({
      state: 'failed',
      statusText: expect.stringContaining('Give the model a price'),
    })
    expect(desk.server.requests).toEqual([])
  })

  test('a keyless model with no price is unknown, never zero, even if a hosted one has its name', async () => {
    const desk = await openDesk({ agents: { a: {} }, model: { price: undefined, id: 'deepseek-chat' } })
    expect((await desk.run()).spend).toMatchObject({ calls: 1, basis: 'unknown' })
  })

  test('a known model is priced from the catalogue', async () => {
    const tokens = { input: 300, cached: 100, output: 10 }
    const desk = await openDesk({
      agents: { a: {} },
      model: { price: undefined, id: 'gpt-4o-mini' },
      scripts: { a: () => ({ text: 'Hi', tokens }) },
    })
    expect((await desk.run()).spend.costNano).toBe(200 * 150 + 100 * 75 + 10 * 600)
  })
})

describe('budgets', () => {
  const eight = (more) => ({
    model: byOutput,
    agents: {
      manager: { model: 'none', skills: replies('x').skills, then: [{ to: 'fan' }] },
      fan: { connections: ['a'], maxOutputTokens: 1 },
      a: { maxOutputTokens: 300, ...more },
    },
    scripts: { fan: costing(0, asks(...Array(8).fill('a'))), a: costing(3) },
  })

  test('with 10 cents left, three of eight parallel calls of 3 cents are sent; the rest follow a top-up', async () => {
    const desk = await openDesk(eight({ wallet: { budget: 0.1 } }))
    const run = await desk.run()
    expect(desk.requestsOf('a')).toHaveLength(3)
    expect(run.waiting.map(({ wait }) => wait.shortfall)).toEqual(
      Array(5).fill({ scope: 'wallet', agent: 'a', neededNano: 2 * CENT }),
    )
    await desk.topUp('a', 14 * CENT)
    await desk.restart()
    expect((await desk.resume(run.runId)).state).toBe('completed')
    expect(desk.requestsOf('a')).toHaveLength(8)
    expect(desk.wallet('a').leftNano).toBe(0)
  })

  test("the run's cap pauses it, and a higher cap lets it go on", async () => {
    const desk = await openDesk({ ...eight(), limits: { runCost: 0.1 } })
    const run = await desk.run()
    expect([run.spend.costNano, run.waiting[0].wait.shortfall.scope]).toEqual([9 * CENT, 'run'])
    expect(await desk.resume(run.runId, 25 * CENT)).toMatchObject({ state: 'completed', capNano: 25 * CENT })
  })

  test('the monthly cap holds across two workbenches on one folder', async () => {
    const desk = await openDesk(eight())
    desk.workbench.settings.set({ monthlyCapNano: 20 * CENT })
    const loaded = desk.load()
    await desk.workbench.store.committed()
    const other = desk.open()
    const runIds = [await desk.start('Go'), await other.runs.start(loaded, { prompt: 'Go' })]
    const runs = await Promise.all(runIds.map(desk.settled))
    expect(desk.requestsOf('a')).toHaveLength(6)
    expect(runs[0].waiting[0].wait.shortfall.scope).toBe('folder')
  })

  test('a call that only other holds stand in the way of waits for them, and asks for nothing', async () => {
    const first = gate()
    const setup = eight({ wallet: { budget: 0.04 } })
    const desk = await openDesk({
      ...setup,
      scripts: { ...setup.scripts, a: costing(0.1, () => ({ text: 'Done', until: first.promise })) },
    })
    const runId = await desk.start('Go')
    await vi.waitFor(() => expect(desk.requestsOf('a')).toHaveLength(1), PATIENCE)
    expect(desk.wallet('a').heldNano).toBe(3 * CENT)
    first.resolve()
    expect((await desk.settled(runId)).state).toBe('completed')
  })

  test('a budget starts afresh with its period, and one raised in the file counts on resuming', async () => {
    let now = new Date(2027, 0, 31, 23).getTime()
    const desk = await openDesk({
      model: byOutput,
      now: () => now,
      agents: { a: { maxOutputTokens: 300, wallet: { budget: 0.03 } } },
      scripts: { a: costing(3) },
    })
    await desk.run()
    const short = await desk.run()
    expect(short.waiting).toHaveLength(1)
    now += 2 * 3_600_000
    expect((await desk.resume(short.runId)).state).toBe('completed')
    const again = await desk.run()
    desk.team.agents.a.wallet.budget = 1
    desk.save()
    expect([again.state, (await desk.resume(again.runId)).state]).toEqual(['input-required', 'completed'])
  })
})

describe('fees', () => {
  const agents = {
    head: replies('x', { fee: 5, then: ['a'], wallet: { budget: 0.3 } }),
    a: replies('y', { fee: 0.25, then: ['b'] }),
    b: replies('z', { fee: 0.01 }),
  }

  test('the sending agent pays, apart from cost; the user pays none, and the earner gains no budget', async () => {
    const desk = await openDesk({ agents })
    expect((await desk.run()).spend.costNano).toBe(0)
    expect(['head', 'a', 'b'].map((agent) => desk.wallet(agent).leftNano)).toEqual([5 * CENT, 999 * CENT, 1000 * CENT])
    expect(desk.workbench.books.reports.byAgent({ teamId: 'test-team' })).toContainEqual(
      expect.objectContaining({ agent: 'a', feesPaidNano: CENT, feesEarnedNano: 25 * CENT }),
    )
  })

  test('a sender that cannot pay the fee waits for a top-up before anything is sent', async () => {
    const desk = await openDesk({ agents })
    await desk.run()
    const run = await desk.run()
    expect(Object.keys(run.agents)).toEqual(['head'])
    expect(run.waiting[0].wait.shortfall).toEqual({ scope: 'wallet', agent: 'head', neededNano: 20 * CENT })
    await desk.topUp('head', 20 * CENT)
    expect((await desk.resume(run.runId)).text).toBe('z')
    desk.expectBooksClosed()
  })
})
