import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { Refusal } from '../../agents/domain/refusal.ts'
import { isAlive, LAUNCH, skillsIn } from './run-skill.ts'

const MODULE = { module: 'm.mjs' }
const withModule = (body) => skillsIn({ 'm.mjs': `export default async (input, task) => {\n${body}\n}` })
const refusal = (code, text) => ({ code, message: expect.stringMatching(text) })
const PATIENCE = { timeout: 10_000 }

describe('reply', () => {
  test('fills paths once, and keeps zero', async () => {
    const input = { a: '{{b}} $&', b: { list: [0] } }
    expect(await skillsIn().run({ reply: '{{a}} {{ b.list.0 }}' }, input)).toEqual([{ text: '{{b}} $& 0' }])
  })

  test.each(['gone', 'empty', 'constructor'])('fails on {{%s}} instead of leaving a blank', async (name) => {
    const result = skillsIn().run({ reply: `{{${name}}}` }, { empty: null })
    await expect(result).rejects.toMatchObject(refusal('skill-failed', name))
  })
})

describe('module', () => {
  test('returns text, data, both or nothing', async () => {
    const { run } = withModule('return input.value')
    const parts = (value) => run(MODULE, { value })
    expect(await parts('hi')).toEqual([{ text: 'hi' }])
    expect(await parts({ text: 'x', score: 1 })).toEqual([{ data: { text: 'x', score: 1 } }])
    expect(await parts({ text: 'x', data: [0] })).toEqual([{ text: 'x' }, { data: [0] }])
    expect(await parts(undefined)).toEqual([])
  })

  test('streams, makes artifacts, asks and delegates, from TypeScript', async () => {
    const { run } = skillsIn({
      'm.mts': `export default async (_: object, task: any) => {
        task.write(task.message.parts[0].text)
        task.artifact({ name: 'n', data: 1 }, { lastChunk: true })
        const failure = await task.delegate('broken', 'x').catch((error: Error) => error.message)
        return [await task.ask('Who?'), await task.delegate('b', { id: 1 }), failure]
      }`,
    })
    const seen = []
    const host = {
      write: (text) => seen.push(text),
      artifact: (...args) => seen.push(args),
      ask: async (question) => `${question} Ada`,
      delegate: async (agent, parts) => {
        if (agent === 'broken') throw new Refusal('stage-failed', 'It broke.')
        return [{ text: agent }, ...parts]
      },
    }
    expect(await run({ module: 'm.mts' }, {}, host)).toEqual([
      { data: ['Who? Ada', { text: 'b', data: { id: 1 } }, 'It broke.'] },
    ])
    expect(seen).toEqual(['asked', [{ name: 'n', parts: [{ data: 1 }] }, { lastChunk: true }]])
  })

  test.each([
    ['throw new Error("No luck")', 'skill-failed', /m\.mjs failed at line 2: No luck/],
    ['try { task.reject("Not mine") } catch {} return "x"', 'rejected', /^Not mine$/],
    ['return { total: NaN }', 'skill-failed', /"total" is NaN/],
    ['return new Map()', 'skill-failed', /Map/],
    ['task.write(5)', 'skill-failed', /task\.write takes a string/],
    ['task.artifact({ parts: [{}] })', 'skill-failed', /exactly one of/],
    ['return "x".repeat(33e6)', 'skill-failed', /over 32 MB/],
    ['process.exit(3)', 'skill-failed', /exit code 3/],
    ['setTimeout(() => { throw new Error("Late") }); await new Promise(() => {})', 'skill-failed', /Late/],
    ['((', 'skill-failed', /could not be loaded/],
  ])('%s ends as %s', async (body, code, message) => {
    await expect(withModule(body).run(MODULE)).rejects.toMatchObject(refusal(code, message))
  })

  test('stays warm, until it or a file that it imports is edited', async () => {
    const { dir, run } = skillsIn({
      'word.mjs': 'export default "old"',
      'm.mjs': 'import word from "./word.mjs"; let calls = 0; export default () => word + ++calls',
    })
    expect([await run(MODULE), await run(MODULE)]).toEqual([[{ text: 'old1' }], [{ text: 'old2' }]])
    writeFileSync(join(dir, 'word.mjs'), 'export default "newer"')
    expect(await run(MODULE)).toEqual([{ text: 'newer1' }])
    writeFileSync(join(dir, 'm.mjs'), 'export default () => "edited"')
    expect(await run(MODULE)).toEqual([{ text: 'edited' }])
  })

  test('a timeout kills only that skill, and waiting does not count', async () => {
    const { run } = withModule('if (input.spin) for (;;); return await task.ask("?")')
    const stuck = run({ ...MODULE, id: 'stuck', timeoutSeconds: 0.2 }, { spin: true })
    const ask = () => stuck.catch(() => sleep(1100, 'answer'))
    const patient = run({ ...MODULE, timeoutSeconds: 1 }, {}, { ask })
    await expect(stuck).rejects.toMatchObject(refusal('skill-failed', /"stuck" timed out/))
    expect(await patient).toEqual([{ text: 'answer' }])
  })

  test('a pause drops the call quietly and keeps the process', async () => {
    const { run } = withModule(`globalThis.log ??= []; log.push('start')
      try { await task.ask('?') } catch { log.push('caught') }
      return log.join()`)
    const pause = new AbortController()
    const ask = () => new Promise(() => pause.abort('paused'))
    await expect(run(MODULE, {}, { ask }, pause.signal)).rejects.toBe('paused')
    expect(await run(MODULE, {}, { ask: async () => 'yes' })).toEqual([{ text: 'start,start' }])
  })

  test('a stop kills a stuck process, and the next call gets a new one', async () => {
    const { run } = withModule('if (!input.spin) return "fine"; task.write(String(process.pid)); for (;;);')
    const stop = new AbortController()
    const pid = await run(MODULE, { spin: true }, { write: (text) => stop.abort(text) }, stop.signal).catch(Number)
    expect(await run(MODULE)).toEqual([{ text: 'fine' }])
    await expect.poll(() => isAlive(pid), PATIENCE).toBe(false)
  })
})

describe('a parent process', () => {
  const parentOf = (body) => {
    const script = `import { SkillRunner } from ${JSON.stringify(import.meta.resolve('../../agents/skills/skill-runner.ts'))}
      const job = { skill: { id: 's', module: 'm.mjs' }, input: {}, dir: ${JSON.stringify(withModule(body).dir)} }
      await new SkillRunner(${JSON.stringify(LAUNCH)}).run(job, { write: console.log }, new AbortController().signal)`
    return ['--input-type=module', '-e', script]
  }

  test('exits without close, and its output has nothing that the module printed', () => {
    const args = parentOf('console.log("noise"); setInterval(() => {}, 10); task.write("mine")')
    expect(execFileSync(process.execPath, args, { encoding: 'utf8', stdio: 'pipe' })).toBe('mine\n')
  })

  test('takes a spinning child with it when killed', async () => {
    const parent = spawn(process.execPath, parentOf('task.write(String(process.pid)); for (;;);'))
    await once(parent.stdout, 'data')
    parent.kill('SIGKILL')
    parent.stderr.resume()
    // The child shares this pipe, so it closes only when both have gone.
    expect(await once(parent, 'close')).toEqual([null, 'SIGKILL'])
  })
})

describe('query', () => {
  const query = (sql, more) => ({ query: { tables: { t: 't.csv' }, sql }, ...more })
  const ENDLESS = 'with recursive n(i) as (select 1 union all select i + 1 from n where :go) select count(*) c from n'

  test('sees an edited file', async () => {
    const { dir, run } = skillsIn({ 't.csv': 'a\n1\n' })
    expect((await run(query('select a from t')))[1].data).toEqual({ rows: [{ a: 1 }] })
    writeFileSync(join(dir, 't.csv'), 'a\n22\n')
    expect((await run(query('select a from t')))[1].data).toEqual({ rows: [{ a: 22 }] })
  })

  test('runaway SQL is stopped, and the query behind it still runs', async () => {
    const { run } = skillsIn({ 't.csv': 'a\n1\n' })
    const runaway = run(query(ENDLESS, { timeoutSeconds: 0.3 }), { go: true })
    const next = run(query(ENDLESS), { go: false })
    await expect(runaway).rejects.toMatchObject(refusal('skill-failed', /timed out/))
    expect((await next)[1].data).toEqual({ rows: [{ c: 1 }] })
  })
})
