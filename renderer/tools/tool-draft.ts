import { key } from '../../agents/domain/schema-fields.ts'
import { slug } from '../../agents/domain/team.ts'
import { OPERATIONS, type ToolConfig, type ToolKind } from '../../agents/domain/tool-spec.ts'
import { readAddress } from '../remote/remote-agent.ts'
import { withFields } from '../team/fields.ts'

export type PlainTool = Exclude<ToolConfig, { kind: 'mcp' }>
export type PlainKind = Exclude<ToolKind, 'mcp'>

const ABOUT: Record<string, string> = {
  'tavily.search': 'Each query costs credits, which the ledger records.',
  'searxng.search': 'Sends queries to this address.',
  'fetch.fetch': 'Reads a public page as text. Private addresses are refused.',
  'folder.list': 'Lists its files and folders.',
  'folder.search': 'Finds text in its files.',
  'folder.read': 'Reads a file.',
  'folder.write': 'Creates or replaces a file.',
}

export function operationsOf(kind: PlainKind) {
  return Object.entries(OPERATIONS[kind]).map(([name, changes]) => ({
    name,
    changes,
    description: ABOUT[`${kind}.${name}`] ?? '',
  }))
}

/** A new folder is read-only until the user says otherwise. */
export function blankTool(kind: PlainKind): PlainTool {
  if (kind === 'folder') return { kind, path: '', permissions: { write: 'off' } }
  return kind === 'searxng' ? { kind, url: '' } : { kind }
}

/** The tool as the file should have it, or what is wrong with its address or path. */
export function finishTool(draft: PlainTool): { spec: PlainTool } | { fault: string } {
  if (draft.kind === 'searxng') {
    const url = readAddress(draft.url)
    return url
      ? { spec: withFields(draft, { url }) }
      : { fault: 'Give an address such as http://localhost:8080, with no password in it.' }
  }
  if (draft.kind !== 'folder') return { spec: draft }
  // File managers put quotes around a copied path.
  const path = draft.path.trim().replace(/^(["'])(.*)\1$/, '$2')
  return path ? { spec: withFields(draft, { path }) } : { fault: 'Choose a folder.' }
}

export function wantedId(spec: PlainTool): string {
  if (spec.kind !== 'folder') return spec.kind === 'fetch' ? 'fetch' : 'search'
  return key.safeParse(slug(spec.path.split(/[\\/]/).findLast(Boolean) ?? '').slice(0, 24)).data ?? 'files'
}
