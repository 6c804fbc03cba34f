import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { claimSkill } from '../../agents/domain/skill-match.ts'
import { consentItems } from '../../agents/teams/consent-items.ts'
import { readTeamFile } from '../../agents/teams/read-team.ts'
import { skillsIn } from '../skills/run-skill.ts'

const DESK = 'resources/teams/invoice-desk'
const HEADER = 'Invoice,Customer,Due,Amount,Status\n'
const { team } = readTeamFile(`${DESK}/team.yaml`)

function deskWith(csv = readFileSync(`${DESK}/invoices.csv`)) {
  const { run } = skillsIn({ 'invoices.csv': csv })
  return (agent, part) => {
    const { skill, input } = claimSkill(team.agents[agent].skills, [part])
    return run(skill, input)
  }
}

test.each(['invoice-desk', 'blog-team'])('%s has no problems and needs no consent', (id) => {
  const path = `resources/teams/${id}/team.yaml`
  const example = readTeamFile(path)
  expect(example).toMatchObject({ problems: [], team: { id } })
  expect(consentItems(example.team, path)).toEqual([])
})

test('each suggested prompt of the invoice desk is taken by one agent, and finds rows', async () => {
  const ask = deskWith()
  for (const text of team.prompts) {
    const able = team.agents.manager.connections.filter(({ to }) => claimSkill(team.agents[to].skills, [{ text }]))
    expect(able).toHaveLength(1)
    expect((await ask(able[0].to, { text }))[0].text).toContain('Tidewater Freight')
  }
})

test('the invoice desk drafts one reminder per overdue customer', async () => {
  const ask = deskWith()
  const [, { data }] = await ask('books', { text: 'chase overdue invoices' })
  expect(data.rows.map(({ customer, total }) => `${customer} ${total}`)).toEqual([
    'Tidewater Freight $7,091.05',
    'Harbor Lane Bakery $1,625.70',
    'Copperleaf Studio $975.10',
  ])
  const [{ text }] = await ask('drafter', { data: data.rows[0] })
  expect(text).toContain('**$7,091.05** past due on your account (INV-1043, INV-1049)')
})

test("it takes the user's own file, and leaves out what is paid or not yet due", async () => {
  const rows =
    '1,Acme,1/31/2020,$0.10,Open\n2,ACME,2/1/2020,"$1,000.20",\n3,Acme,1/1/2020,5,PAID\n4,Acme,1/1/2999,5,Open'
  const [, { data }] = await deskWith(HEADER + rows)('books', { text: 'chase overdue invoices' })
  expect(data.rows).toMatchObject([{ invoices: '1, 2', oldest_due: '2020-01-31', total: '$1,000.30' }])
})

test.each([
  ['7,Acme,2020-01-01,,open', 'amount of invoice 7'],
  ['7,Acme,,5,open', 'due date of invoice 7'],
  ['7,Acme,2020-01-01,5,part paid', 'status "part paid"'],
])('it writes no reminder from the doubtful row %s', async (row, message) => {
  await expect(deskWith(HEADER + row)('books', { text: 'chase overdue invoices' })).rejects.toThrow(message)
})
