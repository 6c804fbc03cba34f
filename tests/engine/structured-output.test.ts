import { expect, test } from 'vitest'
import { openDesk, replies } from '../support/desk.ts'

const output = {
  type: 'object',
  properties: { verdict: { enum: ['fine', 'dispute'] }, points: { type: 'array', items: { type: 'string' } } },
  required: ['verdict', 'points'],
}
const then = [{ to: 'audit', each: 'points', when: { field: 'verdict', equals: 'dispute' } }]
const result = (args) => ({ calls: [['give_result', args]] })

function judge(turns, more = {}) {
  return openDesk({
    agents: { judge: { output, then, ...more }, audit: replies('Audit {{text}}') },
    scripts: { judge: () => turns.shift() },
  })
}

test('the answer is a data part that `when` branches on and `each` fans out over', async () => {
  const desk = await judge([
    result({ verdict: 'dispute', points: ['x', 'y'] }),
    { text: '```json\n{"verdict":"fine","points":["z"]}\n```' },
  ])
  expect((await desk.run()).text).toBe('Audit x\n\nAudit y')
  expect(desk.server.requests[0].body.tools.at(-1).function).toMatchObject({ name: 'give_result', parameters: output })
  expect((await desk.run()).root.artifacts).toMatchObject([{ text: '', data: { verdict: 'fine', points: ['z'] } }])
})

test('a model is told what does not fit, and fails the task at the third miss', async () => {
  const desk = await judge([
    { text: 'Looks fine' },
    result({ verdict: 'good', points: [] }),
    result({ verdict: 'fine', points: [] }),
    ...Array(3).fill(result({})),
  ])
  expect((await desk.run()).state).toBe('completed')
  expect(desk.server.requests[1].prompt).toContain('not JSON')
  expect(desk.server.requests[2].results[0]).toMatch(/\/verdict .*\["fine","dispute"\]/)
  const failed = await desk.run()
  expect(failed).toMatchObject({
    state: 'failed',
    text: '',
    root: { statusText: expect.stringContaining("'verdict'") },
  })
})

test('an approver edits the data itself, and the pipeline follows the edit', async () => {
  const desk = await judge([result({ verdict: 'fine', points: ['x'] })], { approve: true })
  const [task] = (await desk.run()).waiting
  await expect(desk.answer(task, { kind: 'approve', edit: 'Dispute it' })).rejects.toThrow('not valid JSON')
  expect((await desk.answer(task, { kind: 'approve', edit: task.wait.output.replace('fine', 'dispute') })).text).toBe(
    'Audit x',
  )
})

test('a schema that asks to be checked later is checked all the same', async () => {
  const turns = [result({ verdict: 'maybe' }), result({ verdict: 'fine', points: [] })]
  const desk = await judge(turns, { output: { ...output, $async: true } })
  expect((await desk.run()).root.artifacts).toMatchObject([{ data: { verdict: 'fine' } }])
})
