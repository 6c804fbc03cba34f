import { expect, test } from 'vitest'
import { draftFault, draftOf, skillFault, skillOf, withSkill } from '../../renderer/inspector/skill-draft.ts'

const query = {
  id: 'owed',
  name: 'Owed',
  patterns: ['owed by {who}'],
  query: { tables: { bills: 'data/bills.csv' }, sql: 'select * from bills where who = :who\n' },
}

test('a skill that is opened and saved is untouched', () => {
  expect(skillOf(draftOf(query), query)).toBe(query)
})

test('a skill keeps only the handler that is chosen', () => {
  const skill = skillOf({ ...draftOf(query), handler: 'reply', reply: 'Ask {{who}}' }, query)
  expect(skill).toEqual({ id: 'owed', name: 'Owed', patterns: ['owed by {who}'], reply: 'Ask {{who}}' })
})

test('a file on its own is a table under its own name', () => {
  const skill = skillOf({ ...draftOf(query), tables: 'C:\\books\\open bills.csv\n\npaid: paid.csv' }, query)
  expect(skill.query.tables).toEqual({ open_bills: 'C:\\books\\open bills.csv', paid: 'paid.csv' })
})

test.each([
  [{ id: 'two words' }, 'id'],
  [{ patterns: 'owed by {who' }, 'patterns'],
  [{ sql: '' }, 'sql'],
  [{ handler: 'module' }, 'module'],
  [{ timeoutSeconds: 'soon' }, 'timeoutSeconds'],
])('%o is a fault of the field %s', (fields, field) => {
  const doc = withSkill(
    { switchboard: 1, name: 'Desk', agents: { books: {} } },
    'books',
    0,
    skillOf({ ...draftOf(query), ...fields }, query),
  )
  expect(skillFault(doc, 'books', 0)?.field).toBe(field)
})

test('a tool is called with the arguments typed, and those that are no JSON object are not dropped in silence', () => {
  const draft = { ...draftOf(query), handler: 'tool', tool: 'crm.find', args: '{ "name": "{{who}}" }' }
  expect(skillOf(draft, query).tool).toEqual({ name: 'crm.find', args: { name: '{{who}}' } })
  expect(skillOf({ ...draft, args: '' }, query).tool).toBe('crm.find')
  expect(draftFault({ ...draft, args: '{ name: {{who}} }' })?.field).toBe('args')
})
