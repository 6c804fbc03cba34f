import { appendFileSync, readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { openDesk, PATIENCE, replies, runsModule } from '../support/desk.ts'

test("a file's wishes need consent until they change, and what the window adds has it already", async () => {
  const desk = await openDesk({ agents: { a: runsModule('a.js') }, files: { 'a.js': '', 'b.js': '', 'c.js': '' } })
  const { teams } = desk.workbench
  const wanted = () => teams.read(desk.path).consent.map(({ text }) => /\w\.js/.exec(text)[0])
  expect(() => teams.load(desk.path)).toThrow(/needs your consent[\s\S]*a\.js/)
  const { doc, revision } = teams.read(desk.path)
  teams.save(desk.path, { ...doc, agents: { ...doc.agents, b: runsModule('b.js') } }, revision)
  expect(wanted()).toEqual(['a.js'])
  const emptied = teams.save(desk.path, { ...doc, agents: {} }, teams.read(desk.path).revision)
  teams.save(desk.path, doc, emptied.revision)
  expect(wanted()).toEqual(['a.js'])
  desk.load()
  desk.team.agents.c = runsModule('c.js')
  desk.save()
  expect(wanted()).toEqual(['c.js'])
  expect(() => teams.load(desk.path)).toThrow('c.js')
})

test('renaming a team keeps its costs', async () => {
  const desk = await openDesk({ agents: { a: {} } })
  await desk.run()
  const { doc, revision } = desk.workbench.teams.read(desk.path)
  desk.workbench.teams.save(desk.path, { ...doc, name: 'Another name' }, revision)
  expect(desk.wallet('a').spentNano).toBe(desk.server.billedNano())
})

test('a watcher hears outside edits, not its own saves', async () => {
  const desk = await openDesk({ agents: { a: replies('x') } })
  const { teams } = desk.workbench
  const heard = []
  const stop = teams.watch(desk.path, (file) => heard.push(file.doc.description))
  const { doc, revision } = teams.read(desk.path)
  teams.save(desk.path, { ...doc, entry: 'a' }, revision)
  await desk.run()
  appendFileSync(desk.path, 'description: Edited\n')
  await vi.waitFor(() => expect(heard).toEqual(['Edited']), PATIENCE)
  stop()
})

test('a document that is changed in place is saved, and changes no other reading', async () => {
  const { workbench, path } = await openDesk({ agents: { writer: {} } })
  const { doc, revision } = workbench.teams.read(path)
  doc.agents.writer.name = 'Scribe'
  expect(workbench.teams.read(path).doc.agents.writer.name).toBeUndefined()
  workbench.teams.save(path, doc, revision)
  expect(readFileSync(path, 'utf8')).toContain('name: Scribe')
})
