import { isCollection, isPair, type Pair, type ParsedNode, type YAMLMap, type YAMLSeq } from 'yaml'

/** Where the entries of a mapping or list lie in the text, and how to put edited ones back between the same gaps. */

type Item = ParsedNode | Pair<ParsedNode, ParsedNode | null>

export interface Span {
  start: number
  end: number
}

interface Layout extends Span {
  spans: Span[]
}

/** The text of a pair or list item, with its place in the old collection unless it is new. */
export interface Entry {
  text: string
  index?: number
}

/** A block collection runs from the comments over its first entry to the end of its last entry's line. */
export function spanOf(source: string, node: ParsedNode): Span {
  if (isCollection(node) && !node.flow) {
    const last = node.items.at(-1) as Item
    return {
      start: withCommentsAbove(source, firstEntryStart(source, node)),
      end: lineEnd(source, endOf(source, last)),
    }
  }
  const [start, end] = node.range
  return { start, end: end > start && source[end - 1] === '\n' ? end - 1 : end }
}

export function layOut(source: string, node: YAMLMap.Parsed | YAMLSeq.Parsed): Layout {
  const whole = spanOf(source, node)
  let from = node.flow ? whole.start + 1 : firstEntryStart(source, node)
  const spans = (node.items as Item[]).map((item) => {
    const start = nextToken(source, from)
    from = node.flow ? endOf(source, item) : lineEnd(source, endOf(source, item))
    return { start, end: from }
  })
  return { ...whole, spans }
}

/** Each old entry brings the comments and blank lines above it. */
export function joinBlock(source: string, { start, spans }: Layout, entries: Entry[]): string {
  const newLine = `\n${' '.repeat(columnOf(source, spans[0]?.start ?? 0))}`
  return entries
    .map(({ text, index = -1 }, position) => {
      const gap = index < 0 ? '' : source.slice(spans[index - 1]?.end ?? start, spans[index]?.start)
      if (position === 0) return gap.trimStart() + text
      return (index > 0 ? gap : newLine + gap) + text
    })
    .join('')
}

/** Each old entry brings the comment after it. */
export function joinFlow(source: string, { start, end, spans }: Layout, entries: Entry[]): string {
  const [first, last] = [spans[0], spans.at(-1)]
  if (!first || !last) return source.slice(start, end)
  if (entries.length === 0) return source.charAt(start) + source.charAt(end - 1)
  const opening = source.slice(start, first.start)
  const closing = source.slice(last.end, end)
  const space = opening.includes('\n') ? `\n${' '.repeat(columnOf(source, first.start))}` : ' '
  const texts = entries.map(({ text, index = -1 }, position) => {
    const [span, next] = [spans[index], spans[index + 1]]
    const gap = span ? source.slice(span.end, next?.start ?? end) : ''
    const comment = /[ \t]*#[^\n]*/.exec(gap)?.[0] ?? ''
    if (position < entries.length - 1)
      return text + (span && next ? gap : `,${comment}${comment ? lineBreak(source, first) : space}`)
    if (span === last) return text + closing
    const bare = closing.replace(/[ \t]*#[^\n]*/, '')
    return (
      text +
      (comment
        ? bare.replace(/^,?/, (comma) => comma + comment + (bare.includes('\n') ? '' : lineBreak(source, first)))
        : bare)
    )
  })
  return opening + texts.join('')
}

export function columnOf(source: string, offset: number): number {
  const lineStart = offset === 0 ? 0 : source.lastIndexOf('\n', offset - 1) + 1
  return offset - lineStart - Number(lineStart === 0 && offset > 0 && source[0] === '\uFEFF')
}

function lineBreak(source: string, under: Span): string {
  return `\n${' '.repeat(columnOf(source, under.start))}`
}

function lineEnd(source: string, offset: number): number {
  const end = source.indexOf('\n', offset)
  return end < 0 ? source.length : end
}

function endOf(source: string, item: Item): number {
  return spanOf(source, isPair(item) ? (item.value ?? item.key) : item).end
}

function firstEntryStart(source: string, node: ParsedNode): number {
  return nextToken(source, node.range[0])
}

function nextToken(source: string, from: number): number {
  // Not \s: to YAML, a no-break space is text.
  const filler = /(?:[ \t\n,]|#[^\n]*)*/y
  filler.lastIndex = from
  filler.test(source)
  return filler.lastIndex
}

/** Takes in the comment lines right above an entry at its own indentation. Those that open the file are the file's. */
function withCommentsAbove(source: string, offset: number): number {
  const column = columnOf(source, offset)
  const indentation = ' '.repeat(column)
  let start = offset
  while (column > 0 && start > column && source.startsWith(indentation, start - column)) {
    const above = start - column - 1 - columnOf(source, start - column - 1)
    if (!source.startsWith(`${indentation}#`, above)) break
    start = above + column
  }
  return start
}
