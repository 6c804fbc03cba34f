#!/usr/bin/env node
// This file and those that it imports must run on Node 20, where better-sqlite3 would crash the process.
import { existsSync } from 'node:fs'
import module from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { outDir } from '../scripts/out-dir.js'

const cli = join(outDir, 'main', 'cli.js')

if (!existsSync(cli)) {
  console.error('Switchboard is not built yet. Run “npm run build” in its folder.')
  process.exit(1)
}

if (Number.parseInt(process.versions.node, 10) < 24) {
  const { relaunch } = await import('./relaunch.js')
  relaunch()
} else {
  if (process.env.SWITCHBOARD_RELAUNCHED) {
    delete process.env.SWITCHBOARD_RELAUNCHED
    // SIGKILL cannot be passed on. Without this, a run would go on spending after its command had been killed.
    process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
    process.channel?.unref()
  }
  module.enableCompileCache()
  await import(pathToFileURL(cli).href)
}
