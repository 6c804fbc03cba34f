import { Fragment } from 'react'

/** A browser shapes the whole rest of a word again for each line that it wraps, which takes seconds for a long one. */
const PIECE = /(\S{200}\p{M}*)/u
/** A paragraph in some scripts costs the same way. */
const STRETCH = /.{1,2000}\S*/gsu

/** Joined, the pieces are the text. A `<wbr>` between them bounds that work, and is left out of what is copied. */
export function piecesOf(text: string): string[] {
  const parts = text.split(PIECE)
  return parts.flatMap((part, index) =>
    index % 2 === 0 ? ((part + (parts[index + 1] ?? '')).match(STRETCH) ?? '') : [],
  )
}

/** Plain text that may hold a word of any length. */
export function LongWords({ text }: { text: string }) {
  return piecesOf(text).map((piece, index) => (
    <Fragment key={index}>
      {index > 0 && <wbr />}
      {piece}
    </Fragment>
  ))
}
