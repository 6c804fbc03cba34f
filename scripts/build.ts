// With --if-stale, builds only if a source has changed since the last build that succeeded.
import { createHash } from 'node:crypto'
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { outDir, root } from './out-dir.js'

const SOURCES = [
  '{agents,bin,main,preload,renderer}/**/*.*',
  'resources/icon.*',
  'package*.json',
  'electron.vite.config.ts',
]

process.chdir(root)
const hash = createHash('sha256')
for (const path of globSync(SOURCES).sort()) hash.update(path).update(readFileSync(path))
const sources = hash.digest('hex')
const stamp = join(outDir, 'sources.sha256')

if (!process.argv.includes('--if-stale') || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== sources) {
  console.error('Building…')
  rmSync(stamp, { force: true })
  const { build } = await import('electron-vite')
  await build({ logLevel: 'warn' })
  writeFileSync(stamp, sources)
}
