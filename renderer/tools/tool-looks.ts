import { FileDown, Folder, type LucideIcon, Plug, TextSearch } from 'lucide-react'
import { permissionOf, type ToolConfig, type ToolKind, type ToolOf } from '../../agents/domain/tool-spec.ts'

export const TOOL_ICONS: Record<ToolKind, LucideIcon> = {
  mcp: Plug,
  tavily: TextSearch,
  searxng: TextSearch,
  fetch: FileDown,
  folder: Folder,
}

/** Others' text, with the characters that could hide or reorder a part of it spelt out. */
export function visible(text: string): string {
  return text.replace(/[^\P{C}\n\t]/gu, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`)
}

/** Quotes show where an argument ends. */
export function commandLine({ command = '', args = [] }: ToolOf<'mcp'>): string {
  return visible(
    [command, ...args]
      .map(String)
      .map((word) => (/^[^\s"]+$/.test(word) ? word : JSON.stringify(word)))
      .join(' '),
  )
}

export function describeTool(spec: ToolConfig): string {
  switch (spec.kind) {
    case 'mcp':
      return spec.command ? commandLine(spec) : (spec.url ?? 'MCP server')
    case 'tavily':
      return 'Tavily'
    case 'searxng':
      return `SearXNG at ${spec.url}`
    case 'fetch':
      return 'Public web pages'
    case 'folder':
      return `${permissionOf(spec, 'write', true) === 'off' ? 'Reads' : 'Reads and writes'} ${visible(spec.path)}`
  }
}
