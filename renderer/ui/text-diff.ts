import { diffLines, diffWordsWithSpace } from 'diff'

const TIMEOUT_MS = 150
const MAX_CHARS_BY_WORDS = 200_000
/** More changes than this are no longer read one by one, and would be slow to draw. */
const MAX_EDITS = 4000

export interface Piece {
  kind: 'same' | 'removed' | 'added'
  text: string
}

export interface TextDiff {
  /** Coarser than was asked for where the texts are too long or too unlike. */
  by: 'words' | 'lines' | 'whole'
  /** Those that are not `added` make up the text before, and those that are not `removed` the text after. */
  pieces: Piece[]
}

export function diffTexts(before: string, after: string, by: 'words' | 'lines'): TextDiff {
  if (before === after) return { by, pieces: before ? [{ kind: 'same', text: before }] : [] }
  if (by === 'words' && before.length + after.length > MAX_CHARS_BY_WORDS) return diffTexts(before, after, 'lines')
  const bounds = { timeout: TIMEOUT_MS, maxEditLength: MAX_EDITS }
  const changes = by === 'words' ? diffWordsWithSpace(before, after, bounds) : diffLines(before, after, bounds)
  if (changes) {
    const pieces = changes.map(
      ({ added, removed, value }): Piece => ({ kind: added ? 'added' : removed ? 'removed' : 'same', text: value }),
    )
    return { by, pieces: by === 'words' ? joinPhrases(pieces) : pieces }
  }
  if (by === 'words') return diffTexts(before, after, 'lines')
  const whole: Piece[] = [
    { kind: 'removed', text: before },
    { kind: 'added', text: after },
  ]
  return { by: 'whole', pieces: whole.filter(({ text }) => text) }
}

/** Changes with only a space between them read as one phrase that went and one that came. */
function joinPhrases(pieces: Piece[]): Piece[] {
  const joined: Piece[] = []
  let open = { removed: '', added: '' }
  const close = () => {
    for (const kind of ['removed', 'added'] as const) if (open[kind]) joined.push({ kind, text: open[kind] })
    open = { removed: '', added: '' }
  }
  for (const [index, { kind, text }] of pieces.entries()) {
    if (kind !== 'same') open[kind] += text
    else if (text === ' ' && open.removed && open.added && index < pieces.length - 1)
      open = { removed: open.removed + text, added: open.added + text }
    else {
      close()
      joined.push({ kind, text })
    }
  }
  close()
  return joined
}
