import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { EXAMPLES_DIR } from '../../main/paths.ts'
import { cliFor } from '../support/cli.ts'
import { folderWith } from '../teams/team-folder.ts'

function scratch(files = {}) {
  const dir = folderWith(files)
  return { dir, cli: cliFor({ dataDir: join(dir, 'data') }) }
}

test('init lists the examples, and names them when it is given another', async () => {
  const { cli } = scratch()
  const [listed, unknown] = await Promise.all([cli('init', '--json'), cli('init', '../teams')])
  expect(listed.json().map(({ name }) => name)).toEqual(readdirSync(EXAMPLES_DIR))
  expect(listed.json()).toContainEqual(expect.objectContaining({ name: 'invoice-desk', needsModel: false }))
  expect(listed.json()).toContainEqual(expect.objectContaining({ name: 'blog-team', needsModel: true }))
  expect(unknown).toMatchObject({ status: 2, stderr: expect.stringContaining('invoice-desk') })
})

test('a copy differs from its example only by an id of its own, and says what to run', async () => {
  const { dir, cli } = scratch()
  const path = join(dir, 'my desk', 'team.yaml')
  const [first, second] = await Promise.all([
    cli('init', 'invoice-desk', join(dir, 'my desk')),
    cli('init', 'invoice-desk', join(dir, 'other'), '--json'),
  ])
  expect(first.stdout).toMatch(/switchboard run ['"].*my desk.team\.yaml['"] ['"]chase overdue invoices['"]/)
  const text = readFileSync(path, 'utf8')
  const [line, id] = /^id: (invoice-desk-\w+)$/m.exec(text)
  expect(id).not.toBe(second.json().id)
  const example = readFileSync(join(EXAMPLES_DIR, 'invoice-desk', 'team.yaml'), 'utf8')
  expect(text.replace(line, 'id: invoice-desk')).toBe(example)
})

test('init writes nothing where it would overwrite a file', async () => {
  const { dir, cli } = scratch({ 'invoices.csv': 'mine' })
  const refused = await cli('init', 'invoice-desk', dir)
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('invoices.csv already exists') })
  expect(readdirSync(dir)).toEqual(['invoices.csv'])
  expect(readFileSync(join(dir, 'invoices.csv'), 'utf8')).toBe('mine')
})
