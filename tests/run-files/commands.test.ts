import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cliFor } from '../support/cli.ts'
import { openTeam } from './run-file-steps.ts'

test('a run is exported, imported, listed and compared from the command line', async () => {
  const desk = await openTeam({ writer: () => ({ text: `Draft ${desk.requestsOf('writer').length}` }) })
  const [first, second] = [await desk.run(), await desk.run()]
  const cli = cliFor(desk)
  const file = join(desk.dir, 'first.run.jsonl')
  expect(await cli('export', first.runId, file)).toMatchObject({ status: 0 })
  const { runId } = (await cli('import', file, '--json')).json()
  const [again, listed, compared] = await Promise.all([
    cli('export', second.runId, file),
    cli('runs'),
    cli('compare', runId, second.runId, '--json'),
  ])
  expect(again).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') })
  expect(listed.stdout).toMatch(new RegExp(`${runId} .* test-team +completed \\(imported\\) .*\\$0\\.0*[1-9]`))
  expect(compared.json()).toMatchObject({
    a: { imported: true },
    answers: { same: false, diff: '-Draft 1\n+Draft 2' },
    agents: { writer: { difference: { tokens: 0 } } },
  })
})
