import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Agent } from 'undici'
import { expect, onTestFinished, test } from 'vitest'
import { Web } from '../../agents/net/web.ts'
import { scratchDir } from '../support/desk.ts'
import { ALL, CAPPED, startCapped } from './capped-server.ts'
import { startHostile } from './hostile.ts'

const SILENCES = [
  ['model', 'silence before headers'],
  ['model', 'silence in mid-stream'],
]

async function reasonsOf(limits, cases) {
  const server = await startCapped(limits)
  onTestFinished(server.close)
  return server.beside('stalls', () => Promise.all(cases.map(([agent, what]) => server.ask(agent, what))))
}

test.runIf(ALL)("a stream that stalls or only keeps alive ends at the run's time limit", async () => {
  const cases = [...SILENCES, ['model', 'keep-alives'], ['remote', 'keep-alives']]
  for (const reason of await reasonsOf({ seconds: 5 }, cases)) expect(reason).toMatch('limits.seconds')
})

test.runIf(ALL)('a silent model is given up after five minutes', { timeout: 400_000 }, async () => {
  for (const reason of await reasonsOf({}, SILENCES)) expect(reason).toMatch('silent for 5 minutes')
})

test('an endless page is given up', async () => {
  const hostile = await startHostile()
  const lookup = (_host, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }])
  const web = new Web(new Agent({ connect: { lookup } }))
  onTestFinished(() => web.close().finally(hostile.close))
  const address = `http://site.test:${new URL(hostile.url).port}/page`
  await expect(web.page(address, new AbortController().signal)).rejects.toThrow('over 20 MB')
})

const levels = (count, line) => Array.from({ length: count }, (_, level) => line(level)).join('\n')

test.runIf(ALL).each([
  ['an alias bomb', `a0: &a0 [x]\n${levels(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`, /expands to over/],
  [
    'a merge bomb',
    `a0: &a0 {x: 1}\n${levels(40, (n) => `a${n + 1}: &a${n + 1} {<<: [*a${n}, *a${n}]}`)}`,
    /expands to over/,
  ],
  ['a chain of aliases', `a0: &a0 [x]\n${levels(900, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`)}`, /nested more than/],
  ['many aliases', `a: &a x\nprompts: [${'*a,'.repeat(100_000)}]`, /aliases/],
  ['deep brackets', `a: ${'['.repeat(900_000)}${']'.repeat(900_000)}`, /nested more than/],
  ['deep lists', `a:\n${'- '.repeat(900_000)}x`, /nested more than/],
  ['deep indentation', levels(1900, (n) => `${' '.repeat(n)}a:`), /nested more than/],
  ['a million values', `prompts: [${'1,'.repeat(990_000)}]`, /over \d+ words/],
  ['a great many mistakes', `prompts: [${','.repeat(240_000)}]`, /not valid YAML/],
  ['a huge file', '#'.repeat(3e6), /2 MB/],
])('a team file with %s is refused', (_, text, reason) => {
  const dir = scratchDir()
  writeFileSync(join(dir, 'team.yaml'), text)
  const options = {
    env: { ...process.env, SWITCHBOARD_DATA: dir },
    encoding: 'utf8',
    timeout: 20_000,
    killSignal: 'SIGKILL',
  } as const
  const { stdout, stderr } = spawnSync(process.execPath, [...CAPPED, 'check', join(dir, 'team.yaml')], options)
  expect((stdout + stderr).slice(0, 1000)).toMatch(reason)
})
