import type { Part } from './a2a.ts'

/** Words and data as a person reads and edits them. With `json` they are one piece of data, and an edit must be JSON. */
export function editable(parts: readonly Part[]): { text: string; json: boolean } {
  const words = parts.flatMap(({ text }) => text || [])
  const data = parts.flatMap(({ data }) => (data === undefined ? [] : JSON.stringify(data, null, 2)))
  const [only] = data
  if (only !== undefined && data.length + words.length === 1) return { text: only, json: true }
  return { text: [...words, ...data.map((json) => `\`\`\`json\n${json}\n\`\`\``)].join('\n\n'), json: false }
}

/** The edit stands in for all words and data. Files stay. */
export function withEdit(parts: readonly Part[], edit: string, json: boolean): Part[] {
  const edited: Part = json ? { data: JSON.parse(edit) } : { text: edit }
  // What others wrote stays marked as theirs, and research as research, since most of it outlives an edit.
  const from = parts.find((part) => part.metadata?.from !== undefined)?.metadata?.from
  const grounding = parts.flatMap(({ metadata }) => metadata?.grounding ?? [])
  if (from !== undefined) edited.metadata = { from, ...(grounding.length > 0 && { grounding }) }
  return [edited, ...parts.filter(({ url }) => url !== undefined)]
}
