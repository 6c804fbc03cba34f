import { exactUsd } from '../../agents/domain/money.ts'
import { clickEdge, connect, dragAgent, edgeLabel, edges, newTeam, node, nodes } from './canvas-steps.ts'
import { expect } from './fixtures.ts'
import {
  answer,
  button,
  envelopes,
  gate,
  ledger,
  ledgerCells,
  openModelForm,
  receipts,
  send,
  showTab,
  taskRows,
  test,
  typeRates,
} from './run-steps.ts'

const PROMPT = 'Write a post about owls'
/** How each palette agent's instructions begin, by which the server knows who is calling. */
const MARKS = { Manager: 'You lead a team', Researcher: 'Gather the facts', Writer: 'Write the text' }

async function expectBilled(page, name: string, bills) {
  const sum = (field: string) => bills.reduce((total, bill) => total + bill[field], 0)
  const cells = ledgerCells(page, name)
  const counts = [bills.length, sum('input'), sum('cached'), sum('output')]
  for (const [index, count] of counts.entries()) {
    await expect(cells.nth(index + 1)).toHaveText(count.toLocaleString('en-US'))
  }
  await expect(cells.nth(5).locator('[title]')).toHaveAttribute('title', `$${exactUsd(sum('nano'))}`)
}

async function expectFinishedRun(page, bills) {
  await expect(nodes(page)).toHaveCount(3)
  await expect(edges(page)).toHaveCount(2)
  await expect(answer(page).getByRole('heading', { name: 'Owls at night' })).toBeVisible()
  for (const [name, mark] of Object.entries(MARKS)) {
    await expect(taskRows(page, 'Completed', name)).toBeVisible()
    await expect(node(page, name.toLowerCase())).toContainText('Completed')
    await expectBilled(
      page,
      name,
      bills.filter(({ system }) => system.includes(mark)),
    )
  }
  await expectBilled(page, 'Total', bills)
  const billedNano = bills.reduce((total, { nano }) => total + nano, 0)
  await expect(page.getByRole('button', { name: /^This run/ }).getByTitle(`$${exactUsd(billedNano)}`)).toBeVisible()
}

test('a team built on the canvas delegates live, is billed exactly, and is all there after a restart', async ({
  app,
  serve,
}) => {
  const [research, writing] = [gate(), gate()]
  const server = await serve(({ system, results }) => {
    if (system.includes(MARKS.Researcher)) return { text: 'Owls hear mice under snow', until: research.until }
    if (system.includes(MARKS.Writer)) return { text: 'Silent wings cross the field', until: writing.until }
    if (results.length > 0) return { text: '# Owls at night\n\nThey hunt **by ear**.' }
    return {
      calls: [
        ['ask_researcher', { message: 'Find facts on owls' }],
        ['ask_writer', { message: 'Draft an opening' }],
      ],
    }
  })
  let page = await app.open()

  const dialog = await openModelForm(page, server.url)
  await button(dialog, 'List models').click()
  await button(dialog, 'test-model').click()
  await typeRates(dialog, { Input: '3', 'Cached input': '0.30', Output: '$15' })
  await button(dialog, 'Save').click()
  await button(page, 'Done').click()

  await newTeam(page, 'Owl desk')
  await dragAgent(page, 'Manager', { x: 170, y: 250 })
  await dragAgent(page, 'Researcher', { x: 580, y: 130 })
  await dragAgent(page, 'Writer', { x: 580, y: 370 })
  await connect(page, 'manager', 'researcher')
  await connect(page, 'manager', 'writer')
  await send(page, PROMPT)

  await expect(taskRows(page, 'Working', 'Researcher')).toContainText('Find facts on owls')
  await expect(taskRows(page, 'Working', 'Writer')).toContainText('Draft an opening')
  await expect(node(page, 'manager')).toContainText('Waiting on 2')
  await expect(node(page, 'researcher')).toContainText(/Working.*mice under snow/)
  await expect(node(page, 'writer')).toContainText(/Working.*cross the field/)
  await expect(edgeLabel(page, 'manager', 'researcher')).toContainText(/\d/)
  await expect(edgeLabel(page, 'manager', 'writer')).toContainText(/\d/)
  await expect(answer(page)).toContainText(/streaming.*(mice under snow|cross the field)/)
  await expectBilled(page, 'Total', server.bills)

  research.open()
  await expect(taskRows(page, 'Completed', 'Researcher')).toBeVisible()
  await expect(node(page, 'manager')).toContainText('Waiting on 1')
  writing.open()
  await expect(taskRows(page, 'Completed', 'Manager')).toBeVisible()
  expect(server.bills).toHaveLength(4)
  await expectFinishedRun(page, server.bills)

  page = await app.restart()
  await expectFinishedRun(page, server.bills)
  expect(server.requests).toHaveLength(4)

  const { input, cached, output, nano } = server.bills.find(({ system }) => system.includes(MARKS.Writer))
  await button(ledger(page), 'Writer').click()
  await receipts(page).getByRole('button').click()
  await expect(page.getByRole('table', { name: 'Arithmetic' }).getByRole('row')).toContainText([
    `${input - cached} × $3/M`,
    `${cached} × $0.3/M`,
    `${output} × $15/M`,
    `$${exactUsd(nano)}`,
  ])
  await button(page, 'Done').click()

  await clickEdge(page, 'manager', 'writer')
  await envelopes(page).first().click()
  await expect(page.getByRole('region', { name: 'Envelope JSON' })).toContainText('"text": "Draft an opening"')
  await showTab(page, 'History')
  await expect(page.getByRole('list', { name: 'Past runs' }).getByRole('listitem')).toContainText([PROMPT])
})
