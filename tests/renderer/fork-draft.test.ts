import { expect, test } from 'vitest'
import { draftOf, draftProblems, forkOf, OTHER_MODEL } from '../../renderer/fork/fork-draft.ts'

const point = { message: '{"n":1}', json: true, instructions: 'Be brief', model: 'big', models: [] }

test('only what was changed is sent, and a message only from the start of the task', () => {
  expect(forkOf('t', draftOf(point), point)).toEqual({ taskId: 't', current: false })
  const draft = { ...draftOf(point), message: '{"n":2}', instructions: '', model: 'small' }
  expect(forkOf('t', draft, point)).toMatchObject({ message: '{"n":2}', instructions: '', model: 'small' })
  expect(forkOf('t', { ...draft, stepSeq: 9 }, point)).toMatchObject({ stepSeq: 9, message: undefined })
})

test('data must stay JSON, and a typed model must name its provider', () => {
  const problems = (fields) => draftProblems({ ...draftOf(point), ...fields }, point)
  expect(problems({ message: '{"n":' }).message).toMatch(/not valid JSON/)
  expect(problems({ message: ' ' }).message).toMatch(/empty/)
  expect(problems({ model: OTHER_MODEL, otherModel: 'small' }).model).toMatch(/provider\/id/)
  expect(problems({ model: OTHER_MODEL, otherModel: ' openai/small ' })).toEqual({})
})
