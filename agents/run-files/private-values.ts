import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, parse } from 'node:path'
import { liftSecrets, referencesOf } from '../domain/mcp-secrets.ts'
import type { Team } from '../domain/team.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import { TAVILY, type ToolOf } from '../domain/tool-spec.ts'
import type { Secrets } from '../store/secrets.ts'
import type { SettingsTable } from '../store/settings.ts'
import type { Store } from '../store/store.ts'
import type { Private } from './redactor.ts'

/** A shorter one could be any word, and hiding that would garble the record. */
const SHORTEST_SECRET = 6
const KEY_VARIABLE = /(KEY|TOKEN|SECRET|PASSWORD)$/
/** A setting such as "production" or "application/json". */
const PLAIN_VALUE = /^(.{0,7}|[a-z]{1,15}|(application|text)\/[a-z+-]+|.*\$\{.*)$/is

export interface PrivateParts {
  store: Store
  settings: SettingsTable
  secrets: Secrets
  env: NodeJS.ProcessEnv
}

/** All that this machine knows to be private, and that could have found its way into the run. */
export function privateValues(parts: PrivateParts, runId: string, { path, team }: LoadedTeam): Private {
  const { store, settings, secrets, env } = parts
  const column = (query: string, ...values: string[]) =>
    store
      .sql<{ value: string | null }>(query)
      .all(...values)
      .flatMap(({ value }) => value ?? [])
  const models = [...Object.values(team.models), settings.get().defaultModel].filter((model) => model !== null)
  const [agents, tools] = [Object.values(team.agents), Object.values(team.tools)]
  const servers = tools.filter((tool) => tool.kind === 'mcp')
  const addresses = [
    ...models.map(({ baseUrl }) => baseUrl),
    ...agents.flatMap(({ url, endpoint, page }) => [url, endpoint, page]),
    ...tools.map((tool) => ('url' in tool ? tool.url : tool.kind === 'tavily' ? (tool.baseUrl ?? TAVILY.address) : '')),
    ...column(
      `select config ->> 'url' as value from webhooks where task_id in (select id from tasks where run_id = ?)`,
      runId,
    ),
  ].flatMap((address) => (/^https?:/.test(address ?? '') && URL.parse(address ?? '')) || [])
  const variables = [
    ...[...models, ...tools].map((spec) => ('apiKeyEnv' in spec ? spec.apiKeyEnv : undefined)),
    ...agents.map(({ tokenEnv }) => tokenEnv),
  ]
  const values = [
    ...variables.map((name) => env[name ?? '']),
    ...Object.entries(env).map(([name, value]) => (KEY_VARIABLE.test(name) ? telling(value) : undefined)),
    ...secrets.all(),
    ...addresses.flatMap(secretsInAddress),
    ...servers.flatMap((server) => secretsOfServer(server, env)),
  ].flatMap((value) => (value ? [value.trim(), value.trim().replace(/^(Bearer|Basic|Token) +/i, '')] : []))

  const [database = ''] = column(`select file as value from pragma_database_list where name = 'main'`)
  const folders: [string, string][] = [
    ...pathsIn(team).map((named): [string, string] => [named, `[folder]/${basename(named)}`]),
    [dirname(database), '[data folder]'],
    [dirname(path), '[team folder]'],
    [homedir(), '~'],
  ]
  return {
    secrets: values.filter((value) => value.length >= SHORTEST_SECRET),
    folders: new Map(folders.filter(([folder]) => isAbsolute(folder) && folder !== parse(folder).root)),
  }
}

const telling = (value = '') => (PLAIN_VALUE.test(value) ? undefined : value)

/** Some services put the key in the path, and any parameter may hold one. */
function secretsInAddress({ password, pathname, searchParams }: URL): (string | undefined)[] {
  const segments = pathname.split('/').filter((segment) => segment.length >= 16 && /\d/.test(segment))
  return [password, ...segments, ...[...searchParams.values()].map(telling)]
}

function secretsOfServer(server: ToolOf<'mcp'>, env: NodeJS.ProcessEnv): (string | undefined)[] {
  const referred = referencesOf(server).flatMap(({ name, fallback }) => [env[name], fallback])
  const written = [...Object.values(server.env ?? {}), ...Object.values(server.headers ?? {})]
  const settings = [...referred, ...written].filter((value) => value && !isAbsolute(value))
  return [...liftSecrets(server).lifted.map(({ value }) => value), ...settings.map(telling)]
}

function pathsIn({ models, tools, agents }: Team): string[] {
  return [
    ...Object.values(models).map(({ file }) => file),
    ...Object.values(tools).flatMap((tool) => {
      if (tool.kind !== 'mcp') return tool.kind === 'folder' ? tool.path : []
      return [tool.command, tool.cwd, ...(tool.args ?? []), ...Object.values(tool.env ?? {})]
    }),
    ...Object.values(agents).flatMap(({ page, skills }) => [
      page,
      ...skills.flatMap(({ module, query }) => [module, ...Object.values(query?.tables ?? {})]),
    ]),
  ].flatMap((path) => path?.replace(/(?<=.)[\\/]$/, '') ?? [])
}
