import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { fileSpec } from '../../agents/domain/builtin.ts'
import { MODEL_PROCESS } from '../../main/paths.ts'
import { ask, openBuiltin } from './scratch.ts'

const PATIENT = { timeout: 20_000 }

async function open(entry = join(import.meta.dirname, 'scripted-process.ts'), options = {}) {
  const { builtin, dataDir } = await openBuiltin(entry, options)
  const model = (name, text = 'GGUF, and then nonsense') => {
    writeFileSync(join(dataDir, name), text)
    return fileSpec(join(dataDir, name))
  }
  const spec = model('a.gguf')
  const say = (text, more = {}) => ask(builtin, spec, text, more)
  const pidOf = async ({ reply }) => {
    await expect.poll(() => reply.fresh, PATIENT).not.toBe('')
    return Number(reply.fresh)
  }
  return { builtin, dataDir, model, spec, say, pidOf }
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

test('requests wait their turn in one process, and Stop ends a waiting or a running one', async () => {
  const { say, pidOf } = await open()
  const [running, waiting] = [new AbortController(), new AbortController()]
  const first = say('endless', running)
  const pid = await pidOf(first)
  const [second, third] = [say('crash', waiting), say('hello')]
  waiting.abort()
  await expect(second.done).rejects.toThrow('aborted')
  expect(third.reply.fresh).toBe('')
  running.abort()
  await expect(first.done).rejects.toThrow('aborted')
  expect(await third.done).toMatchObject({ fresh: String(pid), finish: 'done', usage: { inputTokens: 3 } })
})

test('a process that does not stop is ended, and the next request gets a new one', async () => {
  const { say, pidOf } = await open()
  const stop = new AbortController()
  const deaf = say('deaf', stop)
  const pid = await pidOf(deaf)
  stop.abort()
  await expect(deaf.done).rejects.toThrow('aborted')
  expect((await say('hello').done).finish).toBe('done')
  expect(isAlive(pid)).toBe(false)
}, 20_000)

test('a crash fails only its own request', async () => {
  const { say } = await open()
  const [crash, next] = [say('crash'), say('hello')]
  await expect(crash.done).rejects.toThrow('stopped unexpectedly (exit code 7)')
  expect((await next.done).finish).toBe('done')
})

test('one model is in memory at a time, and none after closing', async () => {
  const { builtin, model, say } = await open()
  const first = Number((await say('hello').done).fresh)
  const second = Number((await ask(builtin, model('b.gguf'), 'hello').done).fresh)
  expect([isAlive(first), isAlive(second)]).toEqual([false, true])
  await builtin.close()
  expect(isAlive(second)).toBe(false)
})

test('an idle model is unloaded, and comes back when asked', async () => {
  const { say } = await open(undefined, { idleMs: 20 })
  const pid = Number((await say('hello').done).fresh)
  await expect.poll(() => isAlive(pid), PATIENT).toBe(false)
  expect((await say('hello').done).finish).toBe('done')
})

test('the context is bounded, whatever a team file asks for', async () => {
  const { builtin, spec } = await open()
  expect(await builtin.contextTokens({ ...spec, contextTokens: 1e6 })).toBe(32_768)
})

test('a file that is no model gets a plain message', async () => {
  const { builtin, dataDir, model, spec } = await open(MODEL_PROCESS)
  await expect(builtin.contextTokens(fileSpec(join(dataDir, 'gone.gguf')))).rejects.toThrow('does not exist')
  await expect(builtin.contextTokens(fileSpec(dataDir))).rejects.toThrow('is not a file')
  await expect(builtin.contextTokens(model('empty.gguf', ''))).rejects.toThrow('not in the GGUF format')
  await expect(builtin.contextTokens({ provider: 'builtin', id: '../x' })).rejects.toThrow('no built-in model')
  await expect(builtin.contextTokens(spec)).rejects.toThrow('a.gguf could not be loaded')
}, 30_000)

test('the process ends itself when its line to the parent goes, even with llama.cpp loaded', async () => {
  const { spec } = await open()
  const child = spawn(process.execPath, [MODEL_PROCESS], { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
  onTestFinished(() => void child.kill('SIGKILL'))
  child.send({ type: 'start', source: { file: spec.file, maxContextTokens: 512 } })
  await once(child, 'message')
  child.disconnect()
  expect(await once(child, 'exit')).not.toEqual([0, null])
}, 30_000)
