const FENCE = /^\s*(`{3,}|~{3,})(.*)$/
const CONTINUES_A_LIST = /^(\s|[-*+]\s|\d+[.)]\s)/

/**
 * Cuts Markdown at the blank lines where nothing is left open, so that each piece parses alone as it would in the
 * whole. Joined, the pieces are the text. As text streams in, only the last of them changes.
 */
export function markdownBlocks(text: string): string[] {
  const blocks: string[] = []
  let start = 0
  let offset = 0
  let fence = ''
  let afterBlank = false
  for (const line of text.split('\n')) {
    const blank = line.trim() === ''
    if (!fence && afterBlank && !blank && !CONTINUES_A_LIST.test(line)) {
      blocks.push(text.slice(start, offset))
      start = offset
    }
    const [, marks = '', rest = ''] = FENCE.exec(line.trimEnd()) ?? []
    if (!fence) fence = marks.startsWith('`') && rest.includes('`') ? '' : marks
    else if (marks.startsWith(fence) && rest === '') fence = ''
    afterBlank = blank
    offset += line.length + 1
  }
  blocks.push(text.slice(start))
  return blocks
}

const SECTION_CHARS = 2000

/** A text as sections, which are whole blocks that no further text can change, and then the blocks after them. */
export interface Sections {
  closed: string[]
  closedText: string
  open: string[]
}

/** Given the sections of the same text when it was shorter, it looks only at what lies after them. */
export function markdownSections(text: string, before?: Sections): Sections {
  const kept = before && text.startsWith(before.closedText) ? before : undefined
  const closed = [...(kept?.closed ?? [])]
  let closedChars = kept?.closedText.length ?? 0
  let open: string[] = []
  let openChars = 0
  const blocks = markdownBlocks(text.slice(closedChars))
  for (const [index, block] of blocks.entries()) {
    open.push(block)
    openChars += block.length
    // The last block may yet turn out to continue the one before it, as "1" does when it becomes "1. ".
    if (openChars < SECTION_CHARS || index >= blocks.length - 2) continue
    closed.push(open.join(''))
    closedChars += openChars
    open = []
    openChars = 0
  }
  return { closed, closedText: text.slice(0, closedChars), open }
}
