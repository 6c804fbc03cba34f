import { isJsonObject, type Json, type JsonObject } from './a2a.ts'
import { constantName, liftSecrets, mapSettings, referencesOf } from './mcp-secrets.ts'
import { readPastedJson } from './pasted-json.ts'
import { Refusal } from './refusal.ts'
import { slug } from './team.ts'
import { OTHERS, type Permission, type ToolOf, toolSchema } from './tool-spec.ts'

export interface PastedServer {
  /** A valid key for `tools`, unique within the paste and among `taken`. */
  id: string
  /** Holds no secret: each has been replaced by `${secret:NAME}`. */
  spec: ToolOf<'mcp'>
  /** By NAME. Save the team, then hand each to `tools.setSecret`. A secret left as a placeholder is not here. */
  secrets: Record<string, string>
  /** What was left out or has yet to be done, for the user to read. */
  notes: string[]
}

const LISTS = ['mcpServers', 'servers', 'mcp_servers', 'context_servers', 'mcp']
const ADDRESSES = ['url', 'serverUrl', 'httpUrl']
const KNOWN = [...ADDRESSES, 'command', 'args', 'cwd', 'env', 'environment', 'headers', 'type', 'transport', 'name']
const SWITCHES = ['disabled', 'enabled', 'disabledTools', 'excludeTools', 'includeTools']

/** Reads MCP settings as other programs keep them. Throws a `Refusal` that names the cause. */
export function parseMcpSettings(text: string, taken: readonly string[] = []): PastedServer[] {
  const entries = serversIn(readPastedJson(text))
  if (entries.length === 0) throw refuse('These settings name no server. Paste JSON that has "mcpServers".')
  const ids = new Set(taken)
  return entries.map(([name, entry]) => {
    if (!isJsonObject(entry))
      throw refuse(`"${name}" is not a server. A server is an object with a "command" or a "url".`)
    const notes: string[] = []
    const found = readServer(name || 'The server', entry, notes)
    const { settings, lifted } = liftSecrets(found)
    const spec = { ...found, ...settings }
    const checked = toolSchema.safeParse(spec).error?.issues[0]
    if (checked) throw refuse(`In "${name || 'the server'}", "${checked.path.join('.')}" is wrong: ${checked.message}.`)
    const secrets = Object.fromEntries(lifted.flatMap(({ name, value }) => (value ? [[name, value]] : [])))
    for (const { name, source } of referencesOf(spec)) {
      if (source === 'keychain' && !secrets[name]) notes.push(`${name} has no value yet. Enter it.`)
    }
    return { id: freeId(name || nameOf(spec), ids), spec, secrets, notes }
  })
}

function refuse(message: string): Refusal {
  return new Refusal('bad-input', message)
}

function isServer(value: Json | undefined): boolean {
  return isJsonObject(value) && ['command', ...ADDRESSES].some((key) => value[key] && !isJsonObject(value[key]))
}

function serversIn(value: Json | undefined): [name: string, entry: Json][] {
  if (Array.isArray(value)) return value.flatMap(serversIn)
  if (!isJsonObject(value)) return []
  if (isServer(value)) return [[typeof value.name === 'string' ? value.name : '', value]]
  const lists = LISTS.flatMap((key) => (value[key] && !isServer(value[key]) ? [value[key]] : []))
  if (lists.length === 0) return Object.values(value).some(isServer) ? Object.entries(value) : []
  return lists.flatMap((list) => {
    const inner = serversIn(list)
    return inner.length === 0 && isJsonObject(list) ? Object.entries(list) : inner
  })
}

function readServer(name: string, given: JsonObject, notes: string[]): ToolOf<'mcp'> {
  const entry = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null && value !== ''))
  const wrong = (key: string, shape: string) => refuse(`In "${name}", "${key}" must be ${shape}.`)
  const word = (key: string, value: Json) => {
    if (typeof value === 'object') throw wrong(key, 'made of text')
    return String(value)
  }
  const list = (key: string) => {
    const value = entry[key] ?? []
    if (!Array.isArray(value)) throw wrong(key, 'a list, such as ["-y", "server"]')
    return value.map((item) => word(key, item))
  }
  const table = (key: string) => {
    const value = entry[key] ?? {}
    if (!isJsonObject(value)) throw wrong(key, 'an object, such as { "NAME": "value" }')
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name.trim(), word(key, item ?? '')]))
  }
  const start = Array.isArray(entry.command) ? list('command') : splitCommand(word('command', entry.command ?? ''))
  const [command, ...args] = [...start, ...list('args')]
  const url = word('url', ADDRESSES.map((key) => entry[key]).find(Boolean) ?? '').trim()
  if (start.length > 0 === Boolean(url)) {
    throw refuse(
      `"${name}" has ${url ? 'both a "command" and' : 'neither a "command" nor'} a "url". Give it one of them.`,
    )
  }
  const unused = Object.keys(entry).filter((key) => ![...KNOWN, ...SWITCHES].includes(key))
  const env = { ...table('environment'), ...table('env') }
  const headers = table('headers')
  const broken = Object.keys(headers).find((name) => /[^ -~\u00A0]/.test(headers[name]?.trim() ?? ''))
  if (broken) throw wrong(broken, 'one line of ASCII text, as every header must')
  if (Object.keys(url ? env : headers).length > 0) unused.push(url ? 'env' : 'headers')
  if (unused.length > 0) notes.push(`Left out: ${unused.join(', ')}.`)
  if ((entry.type ?? entry.transport) === 'sse') {
    notes.push('It is set up for the older SSE transport. Use its streamable HTTP address, which usually ends in /mcp.')
  }
  const isOff = String(entry.disabled).toLowerCase() === 'true' || String(entry.enabled).toLowerCase() === 'false'
  if (isOff) notes.push('It was disabled, so all its tools are off.')
  const permissions = Object.fromEntries<Permission>([
    ...(isOff || entry.includeTools ? [[OTHERS, 'off'] as const] : []),
    ...(isOff ? [] : list('includeTools').map((tool) => [tool, 'ask'] as const)),
    ...[...list('disabledTools'), ...list('excludeTools')].map((tool) => [tool, 'off'] as const),
  ])
  const cwd = entry.cwd && word('cwd', entry.cwd).replace(/\$\{workspace(Folder|Root)\}/, '.')
  const fields = url ? { url, headers } : { command, args, env, cwd }
  const filled = Object.entries({ ...fields, permissions }).filter(([, value]) => Object.keys(value || {}).length > 0)
  const spec: ToolOf<'mcp'> = { kind: 'mcp', ...Object.fromEntries(filled) }
  return { ...spec, ...mapSettings(spec, respell) }
}

/** Other programs' ways to refer to a value, in ours. */
function respell(text: string): string {
  return text
    .replace(/\$?\{env:(\w+)\}|^\$([A-Z_][A-Z\d_]*)$/g, (_, braced, bare) => `\${${braced ?? bare}}`)
    .replace(/\$\{input:([^{}]+)\}/g, (_, name) => `\${secret:${constantName(name)}}`)
    .replace(/\$\{workspace(Folder|Root)\}/g, '.')
    .replaceAll(`\${userHome}`, `\${HOME}`)
}

/** Some programs take a whole command line as the command. A path stays whole, since it may have spaces. */
function splitCommand(line: string): string[] {
  const command = line.trim()
  if (/^[^\s"']*[\\/]/.test(command)) return [command]
  return (command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}

/** For an entry without a name: its host's, its package's or its command's. */
function nameOf({ url, command = '', args = [] }: ToolOf<'mcp'>): string {
  if (url) return /([a-z][\w-]*)\.[a-z]+$/.exec(URL.parse(url)?.hostname ?? '')?.[1] ?? ''
  const program = args.find((arg) => /mcp|server/i.test(arg) && !/^-|\$\{/.test(arg)) ?? command
  return program.replace(/^.*[\\/]/s, '').replace(/[@.].*/s, '')
}

function freeId(name: string, taken: Set<string>): string {
  const plain = /^[A-Za-z\d][\w-]*$/.test(name) ? name : slug(name).replace(/[^a-z\d-]/g, '')
  const stem = plain.replace(/^-+/, '').slice(0, 50) || 'server'
  let id = stem
  for (let number = 2; taken.has(id) || id in Object.prototype; number++) id = `${stem}-${number}`
  taken.add(id)
  return id
}
