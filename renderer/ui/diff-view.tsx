import { useMemo, useState } from 'react'
import styles from './diff-view.module.css'
import { diffTexts, type Piece } from './text-diff.ts'

const CONTEXT_LINES = 3
const CHARS_AT_ONCE = 20_000
const TAGS = { same: 'span', removed: 'del', added: 'ins' } as const
const COARSER = {
  lines: 'These are too long or too unlike to compare word by word, so whole lines are marked.',
  whole: 'These are too unlike to compare piece by piece, so each is shown whole.',
}

interface DiffViewProps {
  before: string
  after: string
  by: 'words' | 'lines'
}

/** What went is struck through or marked −, and what came is underlined or marked +. Its parent does the scrolling. */
export function DiffView({ before, after, by }: DiffViewProps) {
  const diff = useMemo(() => diffTexts(before, after, by), [before, after, by])
  const inLines = diff.by !== 'words'
  return (
    <div className={styles.diff} data-by={inLines ? 'lines' : 'words'} data-code={by === 'lines' || undefined}>
      {before === after && <p className={styles.note}>No difference.</p>}
      {diff.by !== by && diff.by !== 'words' && <p className={styles.note}>{COARSER[diff.by]}</p>}
      {diff.pieces.map((piece, index) => (
        <Change key={`${index} ${piece.text.length}`} {...piece} folds={inLines && piece.kind === 'same'} />
      ))}
    </div>
  )
}

function Change({ kind, text, folds }: Piece & { folds: boolean }) {
  const [unfolded, setUnfolded] = useState(false)
  const [shownChars, setShownChars] = useState(CHARS_AT_ONCE)
  const lines = folds && !unfolded ? text.split(/(?<=\n)/) : []
  const hidden = lines.length - 2 * CONTEXT_LINES
  if (hidden > 2) {
    return (
      <>
        <Change kind={kind} text={lines.slice(0, CONTEXT_LINES).join('')} folds={false} />
        <button type="button" className={styles.more} onClick={() => setUnfolded(true)}>
          Show {hidden.toLocaleString('en-US')} unchanged lines
        </button>
        <Change kind={kind} text={lines.slice(-CONTEXT_LINES).join('')} folds={false} />
      </>
    )
  }
  const Tag = TAGS[kind]
  return (
    <Tag className={styles.piece}>
      {kind !== 'same' && <span className={styles.spoken}>[{kind}: </span>}
      {text.slice(0, shownChars)}
      {kind !== 'same' && <span className={styles.spoken}>]</span>}
      {text.length > shownChars && (
        <button type="button" className={styles.more} onClick={() => setShownChars(shownChars * 4)}>
          Show more of {(text.length - shownChars).toLocaleString('en-US')} further characters
        </button>
      )}
    </Tag>
  )
}
