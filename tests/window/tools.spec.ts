import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Locator, Page } from '@playwright/test'
import { expectAccessible } from './accessible.ts'
import { canvas, choose, clickEdge, dragAgent, inspector, newTeam, node, nodes, saved } from './canvas-steps.ts'
import { expect, test } from './fixtures.ts'
import { hostKind } from './hosts.ts'
import { answer, button, promptBox, send } from './run-steps.ts'
import { DESK, teamFile } from './team-files.ts'

const EVERYTHING = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-everything/dist/index.js'))
const PIPELINE = `${DESK}  judge:\n    then: [greeter]\n`

const dialogOf = (page: Page, name: string | RegExp) => page.getByRole('dialog', { name })
const permission = (within: Locator, tool: string, name: string) =>
  within.getByRole('radiogroup', { name: tool, exact: true }).getByRole('radio', { name })

async function fromMenu(page: Page, agent: string, item: string): Promise<void> {
  await node(page, agent).click({ button: 'right' })
  await page.getByRole('menuitem', { name: item }).click()
}

test('pasted MCP servers are shown, started and chosen from, and a skill calls one', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  await button(page, 'Add MCP server').hover()
  await page.mouse.down()
  // The first move only starts the drag.
  await node(page, 'greeter').hover()
  await node(page, 'greeter').hover()
  await expect(node(page, 'greeter').locator('[data-drop="over"]')).toBeVisible()
  await page.mouse.up()

  const paste = dialogOf(page, 'Add MCP servers')
  await paste.getByLabel('Settings').fill('{ "mcpServers": ')
  await expect(paste.getByRole('alert')).toBeVisible()
  const mcpServers = {
    everything: { command: process.execPath, args: [EVERYTHING, 'stdio'], env: { API_KEY: 'sk-not-for-the-file' } },
    broken: { command: process.execPath, args: ['missing-server.js'] },
  }
  await paste.getByLabel('Settings').fill(JSON.stringify({ mcpServers }, null, 2))
  await expect(paste.getByRole('region', { name: 'broken' })).toContainText('missing-server.js')
  expect(file.read()).toBe(DESK)
  await expectAccessible(page)
  await button(paste, 'Add and start').click()

  const servers = dialogOf(page, 'Choose tools')
  await expect(permission(servers, 'echo', 'Allowed')).toBeChecked({ timeout: 20_000 })
  await expect(permission(servers, 'toggle-simulated-logging', 'Ask')).toBeChecked()
  await expect(servers.getByRole('region', { name: 'broken' }).getByRole('alert')).toContainText('missing-server.js')
  await expect(servers.getByText('No tools from: broken')).toBeInViewport()
  await expect(servers.getByLabel('API_KEY')).toHaveAttribute('placeholder', /^Set;/)
  await button(servers, 'Off').click()
  await permission(servers, 'echo', 'Allowed').check()
  await expectAccessible(page)
  await button(servers.getByRole('region', { name: 'everything' }), 'Change settings').click()
  await button(page, 'Save and start').click()
  await expect(permission(servers, 'get-env', 'Off')).toBeChecked()
  await expect(servers.getByLabel('API_KEY')).toHaveAttribute('placeholder', /^Set;/)
  await button(servers, 'Done').click()
  await expect(node(page, 'greeter')).toContainText('· 2 tools')
  await button(page, 'Remove broken from the team').click()
  await saved(page)
  expect(file.doc().agents.greeter.tools).toEqual(['everything'])
  expect(file.doc().tools.everything.permissions).toMatchObject({ '*': 'off', echo: 'allow', 'get-env': 'off' })
  expect(file.read()).not.toContain('sk-not-for-the-file')

  await button(page, 'Add a skill').click()
  const skill = dialogOf(page, 'New skill')
  await choose(skill, 'Handler', 'Call a tool')
  await button(skill, 'Choose').click()
  await page.getByRole('menuitem', { name: 'everything.echo' }).click()
  await skill.getByLabel('Arguments').fill('{ "message": "{{words}}" }')
  await skill.getByLabel('Patterns').fill('{words} twice')
  await expect(skill).toContainText('“greet x twice” also fits “greet”')
  await skill.getByLabel('Try a message').fill('greet Ada twice')
  await expect(skill).toContainText('only one skill may match')
  await expectAccessible(page)
  await skill.getByLabel('Patterns').fill('echo {words}')
  await skill.getByLabel('Try a message').fill('Echo good morning!')
  await expect(skill).toContainText('words = "good morning"')
  await button(skill, 'Save skill').click()
  await inspector(page).getByLabel('Try a message').fill('greet Ada')
  await expect(inspector(page).getByRole('status')).toContainText('name = "Ada"')

  await fromMenu(page, 'greeter', 'Try this agent alone')
  await expect(promptBox(page)).toBeFocused()
  await send(page, 'echo good morning')
  await expect(answer(page)).toContainText('Echo: good morning')
})

test('an agent gets tools and output fields, and takes them to another team', async ({ app }) => {
  const file = teamFile(app, PIPELINE)
  mkdirSync(join(file.folder, 'notes'))
  const page = await app.open({ team: file.path })
  await button(page, 'Add Folder').press('Enter')
  await button(dialogOf(page, /^Which agent/), 'Judge').press('Enter')
  const folder = dialogOf(page, 'Folder')
  if (app.electron) {
    await app.electron.evaluate(
      ({ dialog }, picked) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] })
      },
      join(file.folder, 'notes'),
    )
    await button(folder, 'Choose…').click()
  } else await folder.getByLabel('Path').fill('notes')
  await expect(folder.getByLabel('Path')).toHaveValue('notes')
  await expect(permission(folder, 'write', 'Off')).toBeChecked()
  await button(folder, 'Save and test').click()
  await expect(folder.getByRole('status')).toBeVisible()
  await expectAccessible(page)
  await button(folder, 'Save').click()

  await button(page, 'Add a tool').click()
  await page.getByRole('menuitem', { name: 'Web search' }).click()
  const search = dialogOf(page, 'Web search')
  await search.getByLabel('Tavily key').fill('tvly-not-for-the-file')
  await expectAccessible(page)
  await button(search, 'Save').click()
  await expect(inspector(page).getByRole('switch', { name: 'Checked sources' })).toBeChecked()
  await button(page, 'search Tavily').click()
  await expect(search.getByLabel('Tavily key')).toHaveAttribute('placeholder', /^Set;/)
  await button(search, 'Cancel').click()
  await button(page, 'Add Fetch pages').dragTo(node(page, 'judge'))
  await expect(node(page, 'judge')).toContainText('· 3 tools')
  await button(page, 'Undo').click()

  await button(page, 'Add output fields').click()
  const output = dialogOf(page, 'Structured output')
  await output.getByLabel('Name').fill('verdict')
  await choose(output, 'Type', 'One of')
  await button(output, 'Save output').click()
  await expect(output.getByRole('alert')).toHaveText('Give the choices.')
  await output.getByLabel('Choices').fill('pay, dispute')
  await button(output, 'Add a field').click()
  const second = output.getByRole('group', { name: 'Field 2' })
  await second.getByLabel('Name').fill('people')
  await choose(second, 'Type', 'List of text')
  await expectAccessible(page)
  await output.getByRole('radio', { name: 'JSON Schema' }).check()
  const schema = output.getByRole('textbox', { name: 'Schema' })
  const json = await schema.inputValue()
  await schema.fill(json.replace('"array"', '"list"'))
  await expect(output.getByRole('alert')).toContainText('“people” has the type "list"')
  await schema.fill(json)
  await button(output, 'Save output').click()

  await clickEdge(page, 'judge', 'greeter', 'then')
  for (const offer of ['people', 'verdict', 'dispute']) await button(inspector(page), offer).click()
  await saved(page)
  expect(file.doc().tools).toEqual({
    notes: { kind: 'folder', path: 'notes', permissions: { write: 'off' } },
    search: { kind: 'tavily' },
  })
  expect(file.doc().agents.judge.then).toEqual([
    { to: 'greeter', each: 'people', when: { field: 'verdict', equals: 'dispute' } },
  ])

  await fromMenu(page, 'judge', 'Save to palette')
  await fromMenu(page, 'judge', 'Copy')
  await newTeam(page, 'Other')
  await dragAgent(page, 'Judge', { x: 200, y: 150 })
  await canvas(page).press('ControlOrMeta+v')
  await expect(node(page, 'judge-2')).toContainText('· 2 tools')
  await expect(button(page, 'Add notes')).toHaveAttribute('title', `notes\nReads ${join(file.folder, 'notes')}`)
  await expect(button(page, 'Add notes-2')).toBeHidden()
  await button(page, 'Remove Judge from the palette').click()
  await expect(button(page, 'Add Judge')).toBeHidden()
})

test('tools that await consent neither start nor leave their team', async ({ app }) => {
  test.skip(hostKind !== 'electron', '`serve` takes no team that awaits consent')
  const tools = `    tools: [crm, home]
tools:
  crm: { kind: mcp, command: node, args: [crm.js], env: { TOKEN: "\${CRM_TOKEN}" } }
  mail: { kind: mcp, command: node, args: [mail.js, --inbox, all mail] }
  wiki: { kind: mcp, url: "http://127.0.0.1:9/mcp", headers: { Authorization: "Bearer \${WIKI_TOKEN}" } }
  home: { kind: folder, path: .., permissions: { write: allow } }
  search: { kind: tavily, apiKeyEnv: OTHER_KEY, baseUrl: "http://127.0.0.1:9" }
  pages: { kind: fetch }
`
  const page = await app.open({ team: teamFile(app, DESK + tools).path })
  await expect(page.getByRole('region', { name: 'Start programs' })).toContainText('crm.js')
  await expectAccessible(page)
  await button(page, 'Not now').click()
  await node(page, 'greeter').click()
  await inspector(page).getByRole('button', { name: /^crm/ }).click()
  await button(dialogOf(page, 'Choose tools'), 'Review').click()
  await button(page, 'Not now').click()
  await button(page, 'Save to palette').click()
  await expect(page.getByText('Agree to what this team does before')).toBeVisible()
  await fromMenu(page, 'greeter', 'Copy')
  await newTeam(page, 'Other')
  await canvas(page).press('ControlOrMeta+v')
  await expect(page.getByText('a team that you have not agreed to yet')).toBeVisible()
  await expect(nodes(page)).toHaveCount(0)
})
