import { expect, test } from 'vitest'
import { clipAgents, insertAgents } from '../../renderer/team/agent-edits.ts'
import { enterTeam, leaveTeam } from '../../renderer/team/clipping-paths.ts'
import { removeTool } from '../../renderer/team/tool-edits.ts'

const tools = {
  notes: { kind: 'folder', path: 'notes' },
  crm: { kind: 'mcp', command: 'node', args: ['crm.js'] },
  unused: { kind: 'fetch' },
}
const skills = [
  { id: 'find', tool: 'crm.find' },
  { id: 'score', module: 'score.ts' },
]
const home = { switchboard: 1, name: 'Home', tools, agents: { clerk: { tools: ['notes', 'gone'], skills } } }
const clipping = clipAgents(home, new Map([['clerk', [0, 0]]]))

test('a copy within a team shares its tools', () => {
  expect(insertAgents(home, clipping, [0, 0]).doc.tools).toBe(tools)
})

test('in another team an agent keeps its own tools and files, and gets none of the same name', () => {
  const theirs = { crm: tools.crm, gone: { kind: 'fetch' } }
  const moved = enterTeam(leaveTeam(clipping, '/teams/a/team.yaml'), '/teams/ab/team.yaml')
  const { doc } = insertAgents({ switchboard: 1, name: 'Away', tools: theirs }, moved, [0, 0])
  expect(doc.tools).toEqual({
    ...theirs,
    notes: { kind: 'folder', path: '/teams/a/notes' },
    'crm-2': { ...tools.crm, cwd: '/teams/a/' },
  })
  expect(doc.agents.clerk).toMatchObject({
    tools: ['notes'],
    skills: [{ tool: 'crm-2.find' }, { module: '/teams/a/score.ts' }],
  })
})

test.each(['/teams/a/team.yaml', 'C:\\teams\\team.yaml'])('a saved agent comes home to %s as it left', (path) => {
  expect(enterTeam(leaveTeam(clipping, path), path)).toEqual(clipping)
})

test('a tool that leaves the team leaves its agents too', () => {
  const doc = removeTool(home, 'notes')
  expect([Object.keys(doc.tools), doc.agents.clerk.tools]).toEqual([['crm', 'unused'], ['gone']])
})
