import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { root } from '../scripts/out-dir.js'

const FORBIDDEN = [
  ['renderer/canvas', "import { x } from '../../agents/workbench.ts'"],
  ['renderer', "import type { X } from '../agents/store/journal.ts'"],
  ['renderer', "import { x } from '../main/rpc/router.ts'"],
  ['renderer', "import { contract } from '../main/rpc/contract.ts'"],
  ['renderer', "import * as x from '../main/rpc/contract.ts'"],
  ['renderer', "import { x } from 'node:fs'"],
  ['renderer', "import { x } from 'electron'"],
  ['agents', "import { x } from '../main/paths.ts'"],
  ['agents/work', "await import('../../main/paths.ts')"],
  ['agents/work', "import { x } from 'electron'"],
  ['agents/work', "import { x } from 'react'"],
  ['agents/work', "import { x } from 'express'"],
  ['agents/work', "import { createServer } from 'node:http'"],
  ['agents/domain', "import { x } from 'node:fs'"],
  ['agents/domain', "import { x } from 'better-sqlite3'"],
  ['agents/domain', "import { x } from '../store/journal.ts'"],
  ['main', "import { x } from 'electron'"],
  ['main/cli', "import { x } from 'electron/main'"],
  ['main/cli', "import { x } from '../desktop/window.ts'"],
]
const ALLOWED = [
  ['renderer/canvas', "import { x } from '../../agents/domain/team.ts'"],
  ['renderer', "import type { Api } from '../main/rpc/contract.ts'"],
  ['agents/work', "import { x } from 'node:fs'"],
  ['agents/domain', "import { x } from './money.ts'"],
  ['main/cli', "import { x } from '../desktop/runtime.ts'"],
  ['main/desktop', "import { x } from 'electron'"],
  ['preload', "import { x } from 'electron'"],
]
const CYCLE = {
  'agents/hen.ts': "import { egg } from './egg.ts'\nexport const hen = () => egg",
  'agents/egg.ts': "import { hen } from './hen.ts'\nexport const egg = () => hen",
}

const fileOf = (folder, line) => `${folder}/${Buffer.from(line).toString('hex')}.ts`
let report = ''

beforeAll(() => {
  const project = mkdtempSync(join(tmpdir(), 'switchboard-'))
  for (const file of ['biome.json', 'scripts/import-rules.json', '.gitignore'])
    cpSync(join(root, file), join(project, file))
  const files = [...FORBIDDEN, ...ALLOWED].map(([folder, line]) => [fileOf(folder, line), line])
  for (const [file, text] of [...files, ...Object.entries(CYCLE)]) {
    mkdirSync(dirname(join(project, file)), { recursive: true })
    writeFileSync(join(project, file), text)
  }
  const biome = join(root, 'node_modules/@biomejs/biome/bin/biome')
  const { stdout } = spawnSync(process.execPath, [biome, 'lint', '--reporter=github', '--max-diagnostics=none'], {
    cwd: project,
    encoding: 'utf8',
  })
  report = stdout
    .split('\n')
    .filter((line) => /^::error .*(noRestrictedImports|noNodejsModules|noImportCycles)/.test(line))
    .join('\n')
    .replaceAll('\\', '/')
  return () => rmSync(project, { recursive: true })
})

test.each(FORBIDDEN)('%s may not %s', (folder, line) => expect(report).toContain(fileOf(folder, line)))

test.each(ALLOWED)('%s may %s', (folder, line) => expect(report).not.toContain(fileOf(folder, line)))

test('two files may not import each other', () => expect(report).toMatch(/noImportCycles.*agents\/hen\.ts/))
