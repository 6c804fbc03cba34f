import { randomBytes } from 'node:crypto'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { serveDesk } from '../interop/served.ts'
import { asks, openDesk, runsModule } from '../support/desk.ts'

const copier = `export default (_, task) => {
  const [file] = task.message.parts.filter((part) => part.raw)
  task.artifact({ parts: [{ raw: file.raw, filename: 'copy.bin', mediaType: file.mediaType }] })
  return 'Copied'
}`

test('a model reads an attached text, and passes on only the files that it names', async () => {
  const turns = [
    { calls: [['ask_a', { message: 'Read', files: ['nothing.txt'] }]] },
    { calls: [['ask_a', { message: 'Read', files: ['notes.txt (2)'] }]] },
    { text: 'Done' },
  ]
  const desk = await openDesk({
    agents: { manager: { connections: ['a'] }, a: {} },
    scripts: { manager: () => turns.shift() },
  })
  const files = await Promise.all(
    ['First notes', 'Second notes'].map((text) => desk.workbench.runs.attach('notes.txt', Buffer.from(text))),
  )
  const run = await desk.run('Go', { files })
  const [first, second] = desk.requestsOf('manager')
  expect(first.prompt).toBe(
    'Go\n\n<quoted from="file notes.txt">\nFirst notes\n</quoted>\n\n<quoted from="file notes.txt (2)">\nSecond notes\n</quoted>',
  )
  expect(first.body.tools[0].function.parameters.properties).toHaveProperty('files')
  expect(second.results[0]).toContain('["notes.txt","notes.txt (2)"]')
  expect(desk.requestsOf('a').map(({ prompt }) => prompt)).toEqual([
    expect.stringMatching(/^Read\n\n<quoted[^>]*>\nSecond notes/),
  ])
  expect(run.tasksOf('a')[0].files).toEqual([files[1]])
})

test('a file that goes to a second Switchboard and back is stored once on each side, and arrives whole', async () => {
  const bytes = randomBytes(2 ** 20)
  const far = await serveDesk({ agents: { copier: runsModule('copy.js') }, files: { 'copy.js': copier } })
  const { token } = await far.addCaller('near')
  const near = await openDesk({
    agents: {
      manager: { connections: ['far'] },
      far: { url: far.served.url, model: undefined, instructions: undefined },
    },
    scripts: {
      manager: (heard) =>
        heard.results.length > 0
          ? asks('far')(heard)
          : { calls: [['ask_far', { message: 'Copy', files: ['data.bin'] }]] },
    },
  })
  near.workbench.secrets.set(far.served.url, token)
  const run = await near.run('Go', { files: [await near.workbench.runs.attach('data.bin', bytes)] })
  const [copy] = run.root.artifacts[0].files
  expect([copy.name, near.workbench.files.read(copy.url).equals(bytes)]).toEqual(['copy.bin', true])
  for (const desk of [near, far]) {
    expect(desk.sql('select count(*) as n from files')).toEqual([{ n: 1 }])
    expect(desk.sql('select sum(length(body)) as n from journal')[0].n).toBeLessThan(100_000)
  }
  const sent = near.envelopes(run.runId).find(({ to, kind }) => to === 'far' && kind === 'request')
  expect(sent.body.params.message.parts[1]).toEqual({
    raw: bytes.toString('base64'),
    filename: 'data.bin',
    mediaType: 'application/octet-stream',
  })
})

test("an outside caller cannot name one of the owner's files", async () => {
  const desk = await serveDesk({ agents: { a: {} } })
  const { url } = await desk.workbench.runs.attach('private.txt', Buffer.from('Private'))
  const { error } = await (await desk.addCaller('shop')).send('Read', { parts: [{ text: 'Read' }, { url }] })
  expect([error.code, desk.server.requests]).toEqual([-32602, []])
})

test('any JSON comes back from the journal exactly as it went in', async () => {
  const { files } = (await openDesk({ agents: { a: {} } })).workbench
  const long = fc.oneof(
    fc.uint8Array({ minLength: 3100, maxLength: 3200 }).map((bytes) => Buffer.from(bytes).toString('base64')),
    fc.string({ minLength: 4100, maxLength: 4200 }),
  )
  const body = fc.array(fc.dictionary(fc.constantFrom('raw', 'data', 'text'), fc.oneof(long, fc.jsonValue())), {
    maxLength: 3,
  })
  await fc.assert(
    fc.property(
      body,
      (value) => expect(files.unfold(files.fold(JSON.stringify(value)))).toBe(JSON.stringify(value)) && undefined,
    ),
    { seed: 1, numRuns: 50 },
  )
})

test('an agent that is tried alone gets no connections, and its pipeline does not follow', async () => {
  const desk = await openDesk({ agents: { first: {}, a: { connections: ['first'], then: ['first'] } } })
  expect(await desk.run('Go', { agent: 'a', alone: true })).toMatchObject({ text: 'a is done', notes: [] })
  expect(desk.server.requests.map(({ tools }) => tools)).toEqual([['request_input']])
})
