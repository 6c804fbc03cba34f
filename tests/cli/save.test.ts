import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { safeName } from '../../main/cli/run/save-artifacts.ts'
import { cliFor } from '../support/cli.ts'
import { openDesk, runsModule } from '../support/desk.ts'

const MODULE = `export default (_, { artifact }) => {
  const parts = [{ text: 'Hello' }, { data: { n: 1 } }, { raw: 'AP8=', filename: '../chart.bin' }]
  artifact({ name: 'report', parts: [...parts, { url: 'http://127.0.0.1:1/far.pdf', filename: 'far.pdf' }] })
}`

test('--save writes text, data and files into the folder only, and over nothing', async () => {
  const desk = await openDesk({ agents: { a: runsModule('a.mjs') }, files: { 'a.mjs': MODULE } })
  const dir = join(desk.dir, 'saved')
  mkdirSync(dir)
  writeFileSync(join(dir, 'report.md'), 'Mine')
  symlinkSync(join(desk.dir, 'outside'), join(dir, 'report.json'))
  const result = (await cliFor(desk)('run', desk.path, 'Go', '--trust', '--json', '--save', dir)).json()

  expect(result.data).toEqual([{ n: 1 }])
  expect(result.files).toMatchObject([{ path: join(dir, 'chart.bin') }, { url: 'http://127.0.0.1:1/far.pdf' }])
  expect(readdirSync(dir).sort()).toEqual(['chart.bin', 'report-2.json', 'report-2.md', 'report.json', 'report.md'])
  expect(['report.md', 'report-2.md'].map((name) => readFileSync(join(dir, name), 'utf8'))).toEqual(['Mine', 'Hello\n'])
  expect([...readFileSync(join(dir, 'chart.bin'))]).toEqual([0, 255])
  expect(existsSync(join(desk.dir, 'outside'))).toBe(false)

  const refused = await cliFor(desk)('run', desk.path, 'Go', '--save', join(dir, 'report.md'))
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('Cannot save to') })
  expect(desk.workbench.runs.list({ limit: 5 })).toHaveLength(1)
})

test('any name becomes one plain, visible name of a length that file systems take', async () => {
  const piece = fc.oneof(
    fc.constantFrom('..', '/', '\\', '.', ' ', 'C:', 'nul', '\0'),
    fc.string({ unit: 'binary', maxLength: 200, size: 'max' }),
  )
  const property = fc.property(fc.array(piece), (pieces) => {
    const name = safeName(pieces.join('')).join('')
    expect(name).toMatch(/^[^\s.-]/)
    expect(name).not.toMatch(/[\\/:\p{Cc}]|^nul(\.|$)/u)
    expect(Buffer.byteLength(name)).toBeLessThan(245)
  })
  await fc.assert(property, { seed: 1 })
})
