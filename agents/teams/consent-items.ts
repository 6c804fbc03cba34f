import { realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import type { ModelSpec } from '../domain/model-spec.ts'
import { addressOf } from '../domain/remote.ts'
import type { Team } from '../domain/team.ts'
import type { ConsentItem } from '../domain/team-file.ts'
import { skillFiles } from './skill-files.ts'

/** Each provider's own address, and the variables that usually hold its key. */
const HOMES: Partial<Record<ModelSpec['provider'] | 'tavily', { origin: string; variables: string[] }>> = {
  openai: { origin: 'https://api.openai.com', variables: ['OPENAI_API_KEY'] },
  anthropic: { origin: 'https://api.anthropic.com', variables: ['ANTHROPIC_API_KEY'] },
  google: { origin: 'https://generativelanguage.googleapis.com', variables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'] },
  tavily: { origin: 'https://api.tavily.com', variables: ['TAVILY_API_KEY'] },
}

/** All that the team at `path` may not do until the user agrees, each thing once. */
export function consentItems(team: Team, path: string): ConsentItem[] {
  const dir = realPath(dirname(resolve(path)))
  const target = (file: string) => realPath(resolve(dirname(path), file))
  const read = (what: string, file: string): ConsentItem[] => {
    const route = relative(dir, target(file))
    const isOutside = route.split(sep)[0] === '..' || isAbsolute(route)
    return isOutside
      ? [{ kind: 'read', text: `Read the ${what} ${quoted(target(file))}, outside the team's folder` }]
      : []
  }
  const items = [
    ...skillFiles(team).flatMap(({ kind, file }): ConsentItem[] =>
      kind === 'table' ? read('file', file) : [{ kind, text: `Run the code in ${quoted(target(file))}` }],
    ),
    ...Object.values(team.tools).flatMap((tool): ConsentItem[] => {
      if (tool.kind === 'folder') return read('folder', tool.path)
      if (tool.kind === 'tavily') return sendKey(tool.apiKeyEnv, HOMES.tavily?.origin)
      if (tool.kind !== 'mcp' || tool.command === undefined) return []
      return [
        { kind: 'command', text: `Start the command ${[tool.command, ...(tool.args ?? [])].map(String).map(quoted).join(' ')}` },
      ]
    }),
    ...Object.values(team.models).flatMap(({ provider, apiKeyEnv, baseUrl }) =>
      sendKey(apiKeyEnv ?? HOMES[provider]?.variables[0], baseUrl ?? HOMES[provider]?.origin),
    ),
    ...Object.values(team.agents).flatMap(({ page, tokenEnv, url, endpoint }) => [
      ...sendKey(tokenEnv, url),
      ...sendKey(tokenEnv, endpoint && addressOf(endpoint)?.href),
      ...(page === undefined || /^https?:/.test(page) ? [] : read('page', page)),
    ]),
  ]
  return [...new Map(items.map((item) => [item.text, item])).values()]
}

function sendKey(variable: string | undefined, address: string | undefined): ConsentItem[] {
  if (!variable || !address) return []
  const { origin } = new URL(address)
  if (Object.values(HOMES).some((home) => home.origin === origin && home.variables.includes(variable))) return []
  return [{ kind: 'key', text: `Send the environment variable ${variable} to ${origin}` }]
}

/** Follows links as far as the path exists. */
function realPath(path: string): string {
  try {
    return realpathSync(path)
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path))
  }
}

/** Keeps spaces and unseen characters from making one item read as another. */
function quoted(text: string): string {
  if (/^[^\s"\p{C}]+$/u.test(text)) return text
  return JSON.stringify(text).replace(/\p{C}/gu, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`)
}
