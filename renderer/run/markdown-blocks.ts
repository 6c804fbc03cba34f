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
