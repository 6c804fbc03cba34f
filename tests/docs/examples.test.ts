import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { test } from 'vitest'
import { DEFAULT_PORT } from '../../agents/domain/serving.ts'
import { readTeamFile } from '../../agents/teams/read-team.ts'
import { PACKAGE_ROOT } from '../../main/paths.ts'
import { pages } from './manual.ts'

/** The usual port may be someone else's, so `serve` takes a free one. It replaces the shell, to get its signals. */
const PRELUDE = `switchboard() {
  if [ "$1" = serve ]; then exec "$NODE" "$CLI" "$@" --port 0 --json; fi
  "$NODE" "$CLI" "$@"
}`
const shellArgs = (script) => ['-euo', 'pipefail', '-c', `${PRELUDE}\n${script}`]
const isRun = ({ language, label }) => language === 'sh' && label !== 'no-run'
const isTeam = ({ language }) => language === 'yaml'

/** A folder with the files that the page shows. */
function folderFor(page, onTestFinished) {
  const dir = mkdtempSync(join(tmpdir(), 'switchboard-manual-'))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  for (const { label, text } of page.blocks) if (label?.includes('.')) writeFileSync(join(dir, label), text)
  return dir
}

async function serveIn(script, options, onTestFinished) {
  const child = spawn('bash', shellArgs(script), { ...options, stdio: ['ignore', 'pipe', 'inherit'] })
  const closed = once(child, 'close')
  onTestFinished(async () => {
    child.kill('SIGKILL')
    await closed
  })
  for await (const line of createInterface(child.stdout)) if (line.startsWith('{')) return JSON.parse(line).url
  throw new Error(`This ended without serving:\n${script}`)
}

test.for(pages.filter(({ blocks }) => blocks.some(isTeam)))(
  'the teams in $name load with no problem',
  (page, { expect, onTestFinished }) => {
    const path = join(folderFor(page, onTestFinished), 'shown.yaml')
    for (const { text } of page.blocks.filter(isTeam)) {
      writeFileSync(path, text)
      expect(readTeamFile(path).problems, text).toEqual([])
    }
  },
)

test.skipIf(process.platform === 'win32').concurrent.for(pages.filter(({ blocks }) => blocks.some(isRun)))(
  'the shell examples in $name succeed',
  async (page, { expect, onTestFinished }) => {
    const cwd = folderFor(page, onTestFinished)
    // None of the developer's keys or proxies is passed on.
    const env = {
      PATH: process.env.PATH,
      HOME: cwd,
      SWITCHBOARD_DATA: join(cwd, 'data'),
      NODE: process.execPath,
      CLI: join(PACKAGE_ROOT, 'main/cli/main.ts'),
      NODE_COMPILE_CACHE: join(PACKAGE_ROOT, '.cache', 'manual-examples'),
    }
    let served = 'nothing-is-served:'
    let printed = ''
    for (const block of page.blocks) {
      if (block.label === 'output') expect(printed).toContain(block.text)
      else if (block.label === 'background') served = await serveIn(block.text, { cwd, env }, onTestFinished)
      else if (isRun(block)) {
        const script = block.text.replaceAll(`http://127.0.0.1:${DEFAULT_PORT}`, served)
        printed = (await promisify(execFile)('bash', shellArgs(script), { cwd, env })).stdout
      }
    }
  },
)
