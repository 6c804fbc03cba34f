import { expect, test } from 'vitest'
import { ArgumentChecker } from '../../agents/tools/arguments.ts'

test("a server's schema that calls itself asynchronous is checked like any other", async () => {
  const parameters = { $async: true, type: 'object', properties: { n: { type: 'number' } } }
  const check = (args) =>
    new ArgumentChecker().check({ name: 'add', description: '', parameters, changes: false }, args)
  expect(await check({ n: 1 })).toEqual({ n: 1 })
  await expect(check({ n: 'one' })).rejects.toThrow('n must be number')
})
