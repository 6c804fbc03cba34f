import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readTeamFile } from '../../agents/teams/read-team.ts'
import { openDesk } from '../support/desk.ts'
import { HEAD, teamFileWith } from './team-folder.ts'

const RANDOM = 'a1B2'.repeat(9)
const KEY = `sk-proj-${RANDOM}`
const problemsWith = (word) =>
  readTeamFile(teamFileWith(`${HEAD}agents:\n  a:\n    instructions: |\n      Be brief.\n      Use ${word}.\n`))
    .problems

test.each([KEY, `ghp_${RANDOM}`, `AIza${RANDOM}`, `hf_${'aB'.repeat(17)}`, `https://a.example/${KEY}`])(
  'a key such as %s is an error on its own line, which does not repeat it',
  (word) => {
    const problems = problemsWith(word)
    expect(problems).toMatchObject([{ severity: 'error', line: 7, at: ['agents', 'a', 'instructions'] }])
    expect(JSON.stringify(problems)).not.toContain(word.slice(-12))
  },
)

test.each([
  'sk-learn-pipeline-v2',
  'pk_CustomerOrderLines_2024',
  'hf_hub_download_v2',
  `Q+eyJ${RANDOM}`,
  `sk-${'X'.repeat(40)}`,
])('%s is no key', (word) => expect(problemsWith(word)).toEqual([]))

test('a key in instructions reaches the database by no run, fork or saved agent', async () => {
  const desk = await openDesk({ agents: { a: {} } })
  const { forks, settings } = desk.workbench
  const { root } = await desk.run()
  const instructions = `Send https://a.example/${KEY}`
  await expect(forks.fork({ taskId: root.id, instructions })).rejects.toThrow(/looks like a key/)
  expect(() => settings.set({ savedAgents: [{ id: 'a', agent: { instructions } }] })).toThrow(/looks like a key/)
  desk.team.agents.a.instructions = instructions
  desk.save()
  await expect(desk.run()).rejects.toThrow(/team.yaml:\d+: error: .*looks like a key/)
  await desk.workbench.close()
  expect(readFileSync(join(desk.dataDir, 'switchboard.db')).includes(RANDOM)).toBe(false)
})
