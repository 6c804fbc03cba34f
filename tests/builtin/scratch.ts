import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { Builtin } from '../../agents/builtin/builtin.ts'
import { startHub } from './hub.ts'

/** A built-in model with a data folder and a hub of its own. `entry` is what its process runs. */
export async function openBuiltin(entry = '', options = {}) {
  const dataDir = realpathSync(mkdtempSync(join(tmpdir(), 'switchboard-')))
  const hub = await startHub()
  const launch = { command: process.execPath, args: [entry] }
  const builtin = new Builtin({ dataDir, hub: hub.url, launch, ...options })
  onTestFinished(async () => {
    await builtin.close()
    hub.close()
    rmSync(dataDir, { recursive: true, force: true })
  })
  return { builtin, downloads: builtin.downloads, dataDir, hub }
}

/** Starts a turn. `reply` fills as it goes, and `done` gives it at the end. */
export function ask(builtin, spec, text, { signal = new AbortController().signal, onPause = () => {}, ...more } = {}) {
  const reply = { text: '', calls: [], slots: new Map(), fresh: '', outputBytes: 0, deltas: 0 }
  const request = { system: '', messages: [{ role: 'user', text }], tools: [], maxOutputTokens: 100, ...more }
  return { reply, done: builtin.generate(spec, request, reply, { signal, onPause }).then(() => reply) }
}
