import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { DEFAULT_LISTING } from '../../agents/domain/builtin.ts'
import { startCli } from '../support/cli.ts'
import { madeUpModel } from './hub.ts'
import { openBuiltin } from './scratch.ts'

const { id, file } = DEFAULT_LISTING
const PATIENT = { timeout: 20_000 }

function expectWhole({ downloads, hub }) {
  expect(downloads.status(id).state).toBe('ready')
  expect(readFileSync(downloads.pathOf(id)).equals(hub.bytes)).toBe(true)
  expect(readdirSync(dirname(downloads.pathOf(id)))).toEqual([file])
}

async function brokenOff() {
  const opened = await openBuiltin()
  opened.hub.fault = 'cut'
  await expect(opened.downloads.download(id)).rejects.toThrow('broke off at')
  opened.hub.fault = ''
  return opened
}

test('the size is known first, and two clicks make one download', async () => {
  const opened = await openBuiltin()
  const { downloads, hub } = opened
  expect(downloads.list()).toMatchObject([{ id, state: 'absent' }])
  expect(hub.requests).toBe(0)
  expect(await downloads.sizeBytes(id)).toBe(3e6)
  expect(hub.ranges).toEqual([])
  await Promise.all([downloads.download(id), downloads.download(id)])
  await downloads.download(id)
  expect(hub.ranges).toEqual([0])
  expectWhole(opened)
  await downloads.remove(id)
  expect(downloads.status(id).state).toBe('absent')
})

test('a broken download cannot be used, and goes on from where it stopped', async () => {
  const opened = await brokenOff()
  const { state, haveBytes } = opened.downloads.status(id)
  expect(state).toBe('partial')
  await expect(opened.builtin.contextTokens({ provider: 'builtin', id })).rejects.toThrow('not downloaded yet')
  await opened.downloads.download(id)
  expect(opened.hub.ranges).toEqual([0, haveBytes])
  expectWhole(opened)
})

test.each([
  ['ignores the range', { fault: 'no-ranges' }],
  ['has a newer file', { bytes: madeUpModel() }],
])('a download starts over when the hub %s', async (_, change) => {
  const opened = await brokenOff()
  Object.assign(opened.hub, change)
  await opened.downloads.download(id)
  expectWhole(opened)
})

test('a cancel keeps what has arrived, and is no failure', async () => {
  const { downloads, hub } = await openBuiltin()
  hub.fault = 'hold'
  const done = downloads.download(id)
  await expect.poll(() => downloads.status(id), PATIENT).toMatchObject({ haveBytes: 1e6, totalBytes: 3e6 })
  await downloads.cancel(id)
  await done
  expect(downloads.status(id)).toMatchObject({ state: 'partial', haveBytes: 1e6, failure: undefined })
})

test.each([
  [{ fault: 'corrupt' }, 'did not match its checksum'],
  [{ fault: 'no-checksum' }, 'cannot be verified'],
  [{ fault: 'refuse' }, 'status 403'],
  [{ sizeBytes: 1e15 }, 'of free disk'],
])('nothing is kept from a hub with %o', async (change, message) => {
  const { downloads, hub } = await openBuiltin()
  Object.assign(hub, change)
  await expect(downloads.download(id)).rejects.toThrow(message)
  expect(downloads.status(id)).toMatchObject({ state: 'absent', failure: expect.stringContaining(message) })
})

test('one process downloads at a time, and another takes over when it is killed', async () => {
  const opened = await openBuiltin()
  const { downloads, dataDir, hub } = opened
  const cli = (...args) => startCli(dataDir, ['model', ...args], { HF_ENDPOINT: hub.url })
  hub.fault = 'hold'
  const first = cli('download')
  await expect.poll(() => downloads.status(id).haveBytes, PATIENT).toBe(1e6)
  await expect(downloads.download(id)).rejects.toThrow('Another Switchboard is downloading')
  await expect(downloads.remove(id)).rejects.toThrow('Another Switchboard is downloading')
  first.child.kill('SIGKILL')
  expect((await first.done).stderr).toContain('(3 MB, Apache 2.0)')

  hub.fault = ''
  expect((await cli('download').done).status).toBe(0)
  expect(hub.ranges).toEqual([0, 1e6])
  expectWhole(opened)

  writeFileSync(join(dataDir, 'page.gguf'), '<html>')
  expect((await cli('use', join(dataDir, 'page.gguf')).done).stderr).toContain('not in the GGUF format')
  expect((await cli('list', '--json').done).json().defaultModel).toEqual({ provider: 'builtin', id })
  expect((await cli('remove', id).done).stderr).toContain('still your default model')
}, 60_000)
