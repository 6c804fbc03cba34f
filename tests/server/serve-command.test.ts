import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { BIN, serve } from './serve-process.ts'

const onWindows = process.platform === 'win32'
let dataDir = ''

beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), 'switchboard-'))
  return () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 })
})

test('serves the renderer on loopback, under a strict policy', async () => {
  const { url, link, stop } = await serve(dataDir)
  const page = await fetch(url)
  const html = await page.text()
  await stop()
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/)
  expect(link.replace(url, '')).toMatch(/^\/#token=[\w-]{43}$/)
  expect(html).toContain('id="root"')
  expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'/)
  expect(page.headers.get('content-security-policy')).not.toContain('unsafe')
})

test.skipIf(onWindows).each(['SIGINT', 'SIGTERM'])('%s ends it cleanly', async (signal) => {
  expect(await (await serve(dataDir)).stop(signal)).toBe(0)
})

test('a bad team file exits 2 and serves nothing', () => {
  const team = join(dataDir, 'bad.yaml')
  writeFileSync(team, 'switchboard: 1\nname: Bad\nentry: nobody\nagents:\n  clerk: { model: none }\n')
  const args = [BIN, 'serve', team, '--data', dataDir, '--port', '0']
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 20_000 })
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
  expect(stderr).toContain('nobody')
})

describe('started by Node 20', () => {
  const AS_NODE_20 = [
    '--import',
    'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"20.0.0"})',
  ]

  async function serving() {
    const child = spawn(process.execPath, [...AS_NODE_20, BIN, 'serve', '--data', dataDir, '--port', '0', '--json'])
    onTestFinished(() => void child.kill())
    const [line] = await once(child.stdout, 'data')
    return { child, url: JSON.parse(line).url }
  }

  test('passes on the exit status', () => {
    expect(spawnSync(process.execPath, [...AS_NODE_20, BIN, 'check', 'missing.yaml', '--data', dataDir]).status).toBe(2)
  })

  test.skipIf(onWindows)('passes on a signal', async () => {
    const { child } = await serving()
    child.kill('SIGINT')
    expect(await once(child, 'exit')).toEqual([0, null])
  })

  test('leaves nothing running when it is killed', async () => {
    const { child, url } = await serving()
    child.kill('SIGKILL')
    // The pipes close once no process holds them.
    await once(child, 'close')
    await expect(fetch(url)).rejects.toThrow()
  })
})
