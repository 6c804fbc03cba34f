import { dirname, resolve } from 'node:path'
import { referencesOf } from '../domain/mcp-secrets.ts'
import { type ModelSpec, VENDORS } from '../domain/model-spec.ts'
import { isWebAddress } from '../domain/page.ts'
import { addressOf } from '../domain/remote.ts'
import { type Agent, modelOf, type Team } from '../domain/team.ts'
import type { ConsentItem } from '../domain/team-file.ts'
import { OTHERS, permissionOf, TAVILY, type ToolConfig, type ToolOf } from '../domain/tool-spec.ts'
import { isInside, realPath } from './real-path.ts'
import { skillFiles } from './skill-files.ts'

/** Each provider's own address, and the variables that usually hold its key. */
const HOMES: Partial<Record<ModelSpec['provider'] | 'tavily', { origin: string; variables: string[] }>> = {
  ...VENDORS,
  tavily: { origin: TAVILY.address, variables: [TAVILY.keyEnv] },
}

/** All that the team at `path` may not do until the user agrees, each thing once. */
export function consentItems(team: Team, path: string): ConsentItem[] {
  const read = (what: string, file: string) => readOutside(what, file, path)
  const items = [
    ...skillFiles(team).flatMap(({ kind, file }): ConsentItem[] =>
      kind === 'table' ? read('file', file) : [{ kind, text: `Run the code in ${quoted(targetOf(file, path))}` }],
    ),
    ...Object.values(team.tools).flatMap((tool) => toolConsentItems(tool, path)),
    ...Object.values(team.models).flatMap(({ file }) => (file === undefined ? [] : read('model', file))),
    ...Object.values(team.models).flatMap(({ provider, apiKeyEnv, baseUrl }) =>
      sendKey(apiKeyEnv, baseUrl ?? HOMES[provider]?.origin),
    ),
    ...Object.values(team.agents).flatMap(({ tokenEnv, url, endpoint }) => [
      ...sendKey(tokenEnv, url),
      ...sendKey(tokenEnv, endpoint && addressOf(endpoint)?.href),
    ]),
    ...Object.entries(team.agents).flatMap(([id, agent]) => pageItems(team, id, agent, path)),
  ]
  return [...new Map(items.map((item) => [item.text, item])).values()]
}

/** The part of that list which one tool needs. */
export function toolConsentItems(tool: ToolConfig, path: string): ConsentItem[] {
  const searchAt = (address: string): ConsentItem => ({
    kind: 'key',
    text: `Send search queries to ${new URL(address).origin}`,
  })
  switch (tool.kind) {
    case 'tavily': {
      const { baseUrl = TAVILY.address, apiKeyEnv = TAVILY.keyEnv } = tool
      return [searchAt(baseUrl), ...sendKey(apiKeyEnv, baseUrl)]
    }
    case 'searxng':
      return [searchAt(tool.url)]
    case 'fetch':
      return [{ kind: 'read', text: 'Fetch any public web address that an agent chooses' }]
    case 'folder': {
      const items = readOutside('folder', tool.path, path)
      const writing = permissionOf(tool, 'write', true)
      if (writing === 'off' || (writing === 'ask' && items.length === 0)) return items
      const how = writing === 'ask' ? 'asking each time' : 'without asking'
      return [...items, { kind: 'read', text: `Write files in ${quoted(targetOf(tool.path, path))}, ${how}` }]
    }
    case 'mcp':
      return serverItems(tool, path)
  }
}

function serverItems(tool: ToolOf<'mcp'>, path: string): ConsentItem[] {
  const { command, args = [], url = '', cwd, permissions } = tool
  const server = command
    ? `the command ${[command, ...args].map(quoted).join(' ')}`
    : `the MCP server at ${quoted(url)}`
  // A variable such as NODE_OPTIONS changes what a command does as much as an argument.
  const settings = Object.entries({ ...tool.env, ...tool.headers }).map(([name, value]) => `${name}=${quoted(value)}`)
  const place = cwd === undefined ? '' : ` in ${quoted(targetOf(cwd, path))}`
  const text = `${command ? 'Start' : 'Send tool calls to'} ${server}${place}${settings.length ? `, with ${settings.join(' ')}` : ''}`
  const variables = referencesOf(tool).filter(({ source }) => source === 'environment')
  return [
    { kind: command ? 'command' : 'key', text },
    ...variables.map(
      ({ name }): ConsentItem => ({ kind: 'key', text: `Send the environment variable ${name} to ${server}` }),
    ),
    ...allowedItems(server, permissions),
  ]
}

/** Which tools change things is not known until their server or page runs, so each that is allowed is listed. */
function allowedItems(source: string, permissions: Agent['permissions'] = {}): ConsentItem[] {
  return Object.keys(permissions)
    .filter((name) => permissions[name] === 'allow')
    .map((name) => {
      const what = name === OTHERS ? 'any tool' : `the tool ${quoted(name)}`
      return { kind: 'command', text: `Call ${what} of ${source} without asking, even if it changes things` }
    })
}

/** The URL, or the file's real path, that an agent's `page` stands for. */
export function pageAddress(page: string, teamPath: string): string {
  return isWebAddress(page) ? (URL.parse(page)?.href ?? page) : targetOf(page, teamPath)
}

export function openingItem(page: string, teamPath: string): ConsentItem {
  return { kind: 'module', text: `Open the page ${quoted(pageAddress(page, teamPath))} and run its scripts` }
}

function pageItems(team: Team, id: string, agent: Agent, path: string): ConsentItem[] {
  if (agent.page === undefined) return []
  const page = `the page ${quoted(pageAddress(agent.page, path))}`
  const items = [openingItem(agent.page, path), ...allowedItems(page, agent.permissions)]
  const model = modelOf(team, agent)
  if (!agent.lendModel || !model || model === 'none') return items
  const lent = model === 'default' ? 'your default model' : `the model ${quoted(`${model.provider}/${model.id}`)}`
  const { budget, period } = agent.wallet
  const most = `$${budget} ${period === 'total' ? 'in all' : `a ${period}`}`
  return [...items, { kind: 'key', text: `Lend ${lent} to ${page}, for up to ${most} from the wallet of "${id}"` }]
}

/** Whether two items lend a model to the same agent's page, on whatever terms. */
export function isSameLoan(one: string, other: string): boolean {
  const borrower = (text: string) => /^Lend .* from the wallet of "([\w-]+)"$/.exec(text)?.[1]
  return borrower(one) !== undefined && borrower(one) === borrower(other)
}

function targetOf(file: string, teamPath: string): string {
  return realPath(resolve(dirname(teamPath), file))
}

function readOutside(what: string, file: string, teamPath: string): ConsentItem[] {
  const target = targetOf(file, teamPath)
  if (isInside(targetOf('.', teamPath), target)) return []
  return [{ kind: 'read', text: `Read the ${what} ${quoted(target)}, outside the team's folder` }]
}

function sendKey(variable: string | undefined, address: string | undefined): ConsentItem[] {
  if (!variable || !address) return []
  const { origin } = new URL(address)
  if (Object.values(HOMES).some((home) => home.origin === origin && home.variables.includes(variable))) return []
  return [{ kind: 'key', text: `Send the environment variable ${variable} to ${origin}` }]
}

/** Keeps spaces and unseen characters from making one item read as another. */
function quoted(text: string): string {
  if (/^[^\s"\p{C}]+$/u.test(text)) return text
  return JSON.stringify(text).replace(/\p{C}/gu, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`)
}
