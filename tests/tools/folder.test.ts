import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openDesk } from '../support/desk.ts'
import { docxSaying, pdfSaying, toolDesk } from './tool-desk.ts'

async function withNotes(files = {}, more = {}) {
  const desk = await toolDesk(
    { notes: { kind: 'folder', path: 'notes', ...more } },
    { files: { 'private.txt': 'classified' } },
  )
  const inNotes = (name) => join(desk.dir, 'notes', name)
  mkdirSync(inNotes('old'), { recursive: true })
  for (const [name, bytes] of Object.entries(files)) writeFileSync(inNotes(name), bytes)
  return Object.assign(desk, { inNotes })
}

test('an agent lists, searches and reads text, PDF and Word files', async () => {
  const desk = await withNotes({
    'a.pdf': pdfSaying('The notice period is 30 days'),
    'old/b.docx': docxSaying('No NOTICE period at the café'),
    'c.txt': Buffer.from('\uFEFFSaved by Notepad', 'utf16le'),
    'broken.pdf': 'not a PDF',
    'excel.csv': Buffer.from('café', 'latin1'),
    'long.md': `${'x'.repeat(30_000)}the end`,
    'logo.png': Buffer.from([0x89, 0x50, 0, 1]),
  })
  const reads = ['a.pdf', 'c.txt', 'broken.pdf', 'long.md', 'nothing.md', 'excel.csv'].map((path) => [
    'notes_read',
    { path },
  ])
  await desk.call([['notes_list', { path: null }], ['notes_search', { text: 'notice period' }], ...reads])
  const [list, found, pdf, utf16, broken, long, missing, latin] = desk.results()
  expect(list).toMatch(/old\/b\.docx \(\d+ bytes\)/)
  expect(found).toMatch(/a\.pdf: The notice period.*old\/b\.docx: No NOTICE period at the café.*broken\.pdf could not/s)
  expect(pdf).toBe('<quoted from="notes/a.pdf">\nThe notice period is 30 days\n</quoted>')
  expect(utf16).toContain('\nSaved by Notepad\n')
  expect(broken).toContain('broken.pdf cannot be read as PDF')
  expect(long).toContain('offset 30000')
  expect(latin).toContain('excel.csv is not UTF-8')
  expect(missing).toContain('does not exist')
  await desk.call([
    ['notes_read', { path: 'long.md', offset: 30_000 }],
    ['notes_read', { path: 'logo.png' }],
  ])
  expect(desk.results()).toEqual([expect.stringContaining('\nthe end\n'), expect.stringContaining('logo.png')])
})

test('no path or link leads out of the folder, or to a hidden file', async () => {
  const desk = await withNotes({ '.env': 'classified' }, { permissions: { write: 'allow' } })
  symlinkSync(desk.dir, desk.inNotes('up'))
  symlinkSync(join(desk.dir, 'private.txt'), desk.inNotes('link.txt'))
  symlinkSync(desk.inNotes('.env'), desk.inNotes('env.txt'))
  symlinkSync(join(desk.dir, 'new.txt'), desk.inNotes('dangling.txt'))
  const paths = ['../private.txt', '..\\private.txt', join(desk.dir, 'private.txt'), 'up/private.txt', 'link.txt']
  paths.push('up/new.txt', '../notes-2/a.txt', '.env', 'env.txt', 'a\0b')
  await desk.call(
    paths.flatMap((path) => [
      ['notes_read', { path }],
      ['notes_write', { path, content: 'changed' }],
    ]),
  )
  expect(desk.results().filter((text) => /leads out|is hidden|control char/.test(text))).toHaveLength(paths.length * 2)
  await desk.call([
    ['notes_search', { text: 'classi' }],
    ['notes_write', { path: 'dangling.txt', content: 'x' }],
  ])
  expect(desk.journal()).not.toContain('classified')
  expect(readFileSync(join(desk.dir, 'private.txt'), 'utf8')).toBe('classified')
  expect(existsSync(join(desk.dir, 'new.txt'))).toBe(false)
})

test('a write waits for approval, and an edit replaces its arguments once it fits', async () => {
  const desk = await withNotes()
  let run = await desk.call([['notes_write', { path: 'new/plan.md', content: 'Draft' }]])
  expect(run.waiting[0].wait).toMatchObject({ kind: 'approval', tool: 'notes.write' })
  expect(JSON.parse(run.waiting[0].wait.output)).toEqual({ path: 'new/plan.md', content: 'Draft' })
  for (const [edit, fault] of [
    ['Final', 'not valid JSON'],
    ['{"path":"a"}', 'content'],
    ['{"path":"../a","content":""}', 'leads out'],
  ]) {
    run = await desk.answer(run.waiting[0], { kind: 'approve', edit })
    expect(run.waiting[0].wait.question).toContain(fault)
  }
  await desk.restart()
  run = await desk.answer(run.waiting[0], { kind: 'approve', edit: '{"path":"new/plan.md","content":"Final"}' })
  expect(run.state).toBe('completed')
  expect(readFileSync(desk.inNotes('new/plan.md'), 'utf8')).toBe('Final')
  expect(desk.results()[0]).toContain('A person changed the arguments')
})

test('a refusal reaches the model with its reason, and a finished write is not made again', async () => {
  const desk = await withNotes()
  let run = await desk.call([
    ['notes_write', { path: 'a.md', content: 'A' }],
    ['notes_write', { path: 'b.md', content: 'B' }],
  ])
  run = await desk.answer(run.waiting[0], { kind: 'approve' })
  writeFileSync(desk.inNotes('a.md'), 'Changed since')
  await desk.answer(run.waiting[0], { kind: 'refuse', reason: 'One is enough' })
  expect(desk.results()).toEqual([expect.stringContaining('Created a.md'), expect.stringContaining('One is enough')])
  expect(readFileSync(desk.inNotes('a.md'), 'utf8')).toBe('Changed since')
  expect(existsSync(desk.inNotes('b.md'))).toBe(false)
})

test("the team's file and its code are asked about, whatever the permission", async () => {
  const agents = {
    worker: { tools: ['here'] },
    coder: { model: 'none', skills: [{ id: 's', module: 'skill.mjs' }] },
  }
  const tools = { here: { kind: 'folder', path: '.', permissions: { '*': 'allow' } } }
  const desk = await toolDesk(tools, { agents, files: { 'skill.mjs': '' } })
  symlinkSync(desk.path, join(desk.dir, 'alias.txt'))
  const states = []
  for (const path of ['team.yaml', 'alias.txt', 'skill.mjs', 'lib/imported.js', 'report.md']) {
    states.push((await desk.call([['here_write', { path, content: '' }]])).state)
  }
  expect(states).toEqual([...Array(4).fill('input-required'), 'completed'])
})

test('names are safe and unique, and what is off is not offered', async () => {
  const long = 'n'.repeat(60)
  const folder = { kind: 'folder', path: '.' }
  const desk = await toolDesk({
    ask: { ...folder, permissions: { write: 'off' } },
    [long]: folder,
    a: folder,
    a_read: { kind: 'fetch' },
  })
  await desk.call()
  const names = desk.server.requests[0].tools.filter((name) => name !== 'request_input')
  expect(new Set(names).size).toBe(12)
  for (const name of names) expect(name).toMatch(/^(?!ask_)[\w-]{1,64}$/)
})

test('a skill calls a tool with no model', async () => {
  const tool = { name: 'here.write', args: { path: '{{name}}.md', content: '{{text}}' } }
  const skills = [
    { id: 'save', patterns: ['save {text} as {name}'], tool },
    { id: 'show', patterns: ['show {path}'], tool: 'here.read' },
  ]
  const desk = await openDesk({
    tools: { here: { kind: 'folder', path: '.' } },
    agents: { clerk: { model: 'none', skills } },
  })
  await desk.answer((await desk.run('save "hello" {{x}} as note')).waiting[0], { kind: 'approve' })
  expect((await desk.run('show note.md')).text).toBe('"hello" {{x}}')
  expect((await desk.answer((await desk.run('save a as b')).waiting[0], { kind: 'refuse' })).state).toBe('rejected')
  expect((await desk.run('show b.md')).state).toBe('failed')
})
