import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Redactor } from '../../agents/run-files/redactor.ts'
import { keySlot } from '../../agents/store/secrets.ts'
import { recordCrossing } from '../../agents/store/wiretap.ts'
import { openDesk } from '../support/desk.ts'
import { exported, importText, linesOf } from './run-file-steps.ts'

test('no key, header, MCP setting, credential in a URL or local path is in the file, even when streamed', async () => {
  const secrets = {
    key: 'model-key-5521',
    env: 'mcp-env-7714',
    header: 'header-value-9902',
    argument: 'argument-3318',
    path: 'path0key0in0a0url0441',
    query: 'query-key-8830',
    password: 'password-6647',
  }
  let said = ''
  const desk = await openDesk({
    agents: { writer: {} },
    scripts: { writer: () => ({ text: said }) },
    model: { apiKeyEnv: 'MODEL_ACCESS' },
    env: { MODEL_ACCESS: secrets.key, ACCOUNT: secrets.argument },
    tools: {
      local: {
        kind: 'mcp',
        command: '/opt/private-tools/server',
        args: ['--account', `$\{ACCOUNT}`],
        env: { TENANT: secrets.env, MODE: 'production' },
      },
      hosted: {
        kind: 'mcp',
        url: `http://127.0.0.1:9/s/${secrets.path}/mcp?k=${secrets.query}`,
        headers: { 'X-Tenant': secrets.header },
      },
      notes: { kind: 'folder', path: '/srv/private-notes' },
    },
  })
  const { password, ...known } = secrets
  said = `In production: ${Object.values(known).join(' ')} postgres://me:${password}@db/x ${desk.dir}/a.csv`
  const leaky = { raw: Buffer.from(`KEY=${secrets.key}`).toString('base64'), filename: '.env', mediaType: 'text/plain' }
  const run = await desk.run(`Look in /srv/private-notes with ${secrets.key}`, { attachments: [leaky] })
  const { journal } = desk.workbench
  const place = { runId: run.runId, taskId: run.rootTaskId }
  const envelope = { from: 'writer', to: 'user', kind: 'event', method: 'artifactUpdate' }
  for (const text of said.match(/.{1,4}/g)) {
    const body = { artifactUpdate: { artifact: { parts: [{ text }] } } }
    journal.append(place, { type: 'chunk', artifactId: 'again', append: true, text }, { envelope, body })
  }
  recordCrossing(journal, place, {
    envelope: { from: 'writer', to: 'hosted', kind: 'request', method: 'tools/call' },
    carriage: { binding: 'MCP', url: desk.team.tools.hosted.url, headers: { 'x-forwarded-for': '10.1.2.3' } },
    body: { [secrets.env]: secrets.header },
  })

  const text = await exported(desk, run.runId)
  const { runId } = await importText(desk, text)
  const copy = await desk.settled(runId)
  const streamed = desk.workbench.wire.streamedText({ scope: { runId } }).content
  for (const hidden of [...Object.values(secrets), desk.dir, '/opt/private', '/srv/', '10.1.2.3', leaky.raw])
    expect(text + copy.text + streamed).not.toContain(hidden)
  const shown = `In production: ${'[removed] '.repeat(6)}postgres://[removed]@db/x [team folder]/a.csv`
  expect(copy.root.artifacts.map((artifact) => artifact.text)).toEqual([shown, shown])
  expect(linesOf(text)[0].team.tools).toEqual({
    local: { kind: 'mcp', command: 'server' },
    hosted: { kind: 'mcp', url: 'http://127.0.0.1:9' },
    notes: { kind: 'folder', path: '[folder]/private-notes' },
  })
})

test('a text is cleaned alike however it is cut into pieces', async () => {
  const redactor = new Redactor({ secrets: ['s3cret-one', 'one-more-s3cret'], folders: new Map([['/home/ada', '~']]) })
  const words = fc.constantFrom('s3cret-one', '-more-s3cret', ' ', '/home/ada', 'x', '?token=abc', 'http://a:b@c')
  const property = fc.property(fc.array(words), fc.integer({ min: 1, max: 9 }), (parts, size) => {
    const whole = parts.join('')
    const cleaned = redactor.stream(whole.match(new RegExp(`.{1,${size}}`, 'g')) ?? []).join('')
    expect(cleaned).toBe(redactor.text(whole))
    expect(cleaned).not.toMatch(/s3cret-one|one-more-s3cret|token=abc|a:b@/)
  })
  await fc.assert(property, { seed: 7 })
})

test('a key is left out of a small file on the wire, and one that was entered where there is no keychain', async () => {
  const [entered, pasted] = ['entered-key-4410', `sk-${'a1B2'.repeat(8)}`]
  const desk = await openDesk({ agents: { a: {} } })
  desk.workbench.secrets.set(keySlot(desk.server.model.baseUrl), entered)
  const raws = [entered, pasted].map((key) => Buffer.from(`KEY=${key}`).toString('base64'))
  const parts = raws.map((raw) => ({ raw, filename: '.env' }))
  const prompt = `Use ${entered}, ${pasted}.Then my-key-${pasted} or ${JSON.stringify(`\n${pasted}`)}`
  const { runId, rootTaskId: taskId } = await desk.run(prompt, { attachments: parts })
  const envelope = { from: 'a', to: 'remote', kind: 'request', method: 'SendMessage' }
  const crossing = { envelope, carriage: { binding: 'JSONRPC' }, body: { parts: [...parts, { raw: 'aGVsbG8=' }] } }
  recordCrossing(desk.workbench.journal, { runId, taskId }, crossing)
  const text = await exported(desk, runId)
  expect([entered, pasted, ...raws].filter((hidden) => text.includes(hidden))).toEqual([])
  expect(text).toContain('aGVsbG8=')
})
