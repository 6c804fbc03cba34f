import { expect, test } from 'vitest'
import { UNSOURCED_NOTICE } from '../../agents/work/grounding.ts'
import { asks, openDesk, unquote } from '../support/desk.ts'
import { searchesThenSays, startSearch } from '../support/search-server.ts'

/** One of the teams that a first start has. `scripts` answers for its agents as the default model. */
async function openExample(name, scripts = {}) {
  const byInstructions = {}
  const desk = await openDesk({ agents: { a: {} }, scripts: byInstructions })
  const { teams, runs, settings } = desk.workbench
  const { path } = teams.list().find((team) => team.name === name)
  for (const [id, script] of Object.entries(scripts)) {
    byInstructions[teams.describe(path).team.agents[id].instructions.split('\n')[0]] = script
    settings.set({ defaultModel: desk.server.model })
  }
  return { desk, teams, path, run: async (prompt) => desk.settled(await runs.start(teams.load(path), { prompt })) }
}

test('the invoice desk comes first, and chases invoices with no model and no consent', async () => {
  const { desk, teams, path, run } = await openExample('Invoice desk')
  expect(teams.list()[0].path).toBe(path)
  let result = await run('Chase overdue invoices.')
  const reminders = result.waiting.map(({ wait }) => wait.output)
  expect(reminders).toHaveLength(3)
  for (const task of result.waiting) result = await desk.answer(task, { kind: 'approve' })
  expect(result).toMatchObject({ state: 'completed', text: reminders.join('\n\n') })
  const paid = desk.workbench.books.wallets(teams.load(path)).filter(({ spentNano }) => spentNano > 0)
  expect(paid.map(({ agent }) => agent)).toEqual(['manager', 'books'])
})

test('the blog team says that it has no sources, until a search is added', async () => {
  const page = 'https://sea.test/tides'
  const research = (heard) =>
    heard.tools.length > 0 ? searchesThenSays(['tides'], `- A fact ${page}`)(heard) : { text: '- A fact' }
  const { teams, path, run } = await openExample('Blog team', {
    manager: asks('researcher', 'writer'),
    researcher: research,
  })
  expect((await run('Write about tides')).text).toContain(UNSOURCED_NOTICE)

  const { doc, revision } = teams.read(path)
  doc.tools = { web: await startSearch(() => [page]) }
  doc.agents.researcher.tools = ['web']
  teams.save(path, doc, revision)
  const { text } = await run('Write about tides')
  expect([text.includes(page), text.includes(UNSOURCED_NOTICE), text.includes('unverified')]).toEqual([
    true,
    false,
    false,
  ])
})

test('the document review reads each document, and its critic gets the reviews in order', async () => {
  const toolFor = ({ tools }, operation) => tools.find((name) => name.endsWith(operation))
  const { teams, path, run } = await openExample('Document review', {
    planner: (heard) => {
      const jobs = heard.results[0]?.match(/[\w-]+\.md/g).map((path) => ({ path, lookFor: 'Costs' }))
      return { calls: [jobs ? ['give_result', { jobs }] : [toolFor(heard, 'list'), {}]] }
    },
    reviewer: (heard) =>
      heard.results.length > 0
        ? { text: /Invoices are due[^.]*/.exec(heard.results[0])[0] }
        : { calls: [[toolFor(heard, 'read'), { path: JSON.parse(unquote(heard.prompt)).path }]] },
    critic: ({ prompt, tools }) => ({ text: `${unquote(prompt)}\n${tools.some((name) => name.endsWith('write'))}` }),
  })
  teams.consent(path)
  expect((await run('Review these')).text).toBe(
    'Invoices are due on receipt\n\nInvoices are due 30 days after their date\nfalse',
  )
})

test('the meeting booker asks for the missing day, and the same task makes the invitation', async () => {
  const { desk, teams, path, run } = await openExample('Meeting booker')
  teams.consent(path)
  const asked = await run('book a meeting about the launch')
  expect(asked.waiting).toMatchObject([
    { id: asked.rootTaskId, wait: { question: expect.stringContaining('Which day?') } },
  ])
  const again = await desk.answer(asked.waiting[0], 'next Friday')
  const done = await desk.answer(again.waiting[0], 'Friday')
  expect(done.text).toMatch(/about the launch on Friday, .* 10:00\sAM/)
  expect(desk.workbench.files.read(done.root.artifacts[0].files[0].url).toString()).toContain(
    'SUMMARY:Meeting about the launch\r\n',
  )
  expect((await run('Book a meeting about hiring at 2pm on Friday')).text).toMatch(/hiring on Friday.* 2:00\sPM/)
  expect((await run('Book a meeting about hiring on 2031-03-04 at 2:30 pm')).text).toMatch(
    /hiring on Tuesday, March 4, 2031.* 2:30\sPM/,
  )
})
