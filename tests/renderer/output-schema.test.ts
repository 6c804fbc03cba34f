import { expect, test } from 'vitest'
import {
  dataFields,
  fieldFault,
  fieldsOf,
  NEW_FIELD,
  readSchema,
  schemaOf,
} from '../../renderer/inspector/output-schema.ts'

const object = (properties, rest = {}) => ({ type: 'object', properties, ...rest })

test('a schema that is opened as fields and saved is untouched', () => {
  const schema = object(
    { verdict: { enum: ['pay', 'dispute'], type: 'string' }, notes: { type: 'array', items: { type: 'string' } } },
    { required: ['verdict'], additionalProperties: false },
  )
  expect(schemaOf(fieldsOf(schema), schema)).toBe(schema)
})

test.each([{ type: 'number', minimum: 0 }, { type: 'string', enum: ['a, b'] }, object({})])(
  'fields would lose something of %j, so it stays JSON',
  (property) => expect(fieldsOf(object({ one: property }))).toBeUndefined(),
)

test.each([
  ['{', 'not JSON'],
  ['{"type":"array"}', '"type": "object"'],
  [JSON.stringify(object({ a: object({ b: { type: 'text' } }) })), '“a.b” has the type "text"'],
  [JSON.stringify(object({ a: 'string' })), '“a” must be a schema'],
  [JSON.stringify(object({ a: {} }, { required: ['b'] })), 'requires "b"'],
])('%s is refused with its cause', (text, cause) => expect(readSchema(text).fault).toContain(cause))

test('the second of two fields with one name is at fault', () => {
  const fields = ['a', 'a '].map((name) => ({ ...NEW_FIELD, name }))
  expect(fields.map((field) => fieldFault(field, fields))).toEqual([undefined, { name: 'This name is taken.' }])
})

test('an edge is offered nested fields, their values, and the rows of a query', () => {
  const output = object({ review: object({ ok: { type: 'boolean' } }) })
  expect(dataFields({ output, skills: [{ id: 'q', query: { tables: {}, sql: 'select 1' } }] })).toEqual([
    { path: 'review.ok', isList: false, values: [true, false] },
    { path: 'rows', isList: true },
  ])
})
