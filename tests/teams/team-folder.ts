import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

export const HEAD = 'switchboard: 1\nname: Test\n'

/** A folder with these files, removed when the test ends. */
export function folderWith(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'switchboard-team-')))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true })
    writeFileSync(join(dir, name), content)
  }
  return dir
}

export function teamFileWith(text, name = 'team.yaml') {
  return join(folderWith({ [name]: text }), name)
}
