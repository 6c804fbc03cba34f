import { memo, useEffect, useRef, useState } from 'react'
import { formatCount } from '../run/wording.ts'
import { Button } from '../ui/button.tsx'
import { Marked } from './envelope-marks.tsx'

/** Laying out megabytes of text at once would freeze the window. */
const PAGE_CHARS = 30_000
const KEY = /^( *"(?:[^"\\\n]|\\.)*":)/m

export const LongText = memo(function LongText(props: { text: string; json?: boolean; sought?: string }) {
  const { text, json, sought } = props
  const [shownChars, setShownChars] = useState(PAGE_CHARS)
  const block = useRef<HTMLPreElement>(null)
  const isEmpty = text === ''
  useEffect(() => {
    block.current?.querySelector('mark')?.scrollIntoView({ block: 'nearest' })
  }, [isEmpty])
  const shown = text.slice(0, shownChars)
  return (
    <>
      <pre ref={block}>
        {(json ? shown.split(KEY) : [shown]).map((piece, index) => (
          <span key={index} data-key={index % 2 === 1 || undefined}>
            <Marked text={piece} sought={sought} />
          </span>
        ))}
      </pre>
      {text.length > shownChars && (
        <Button size="small" onClick={() => setShownChars(shownChars + PAGE_CHARS)}>
          Show more ({formatCount(text.length - shownChars)} characters left)
        </Button>
      )}
    </>
  )
})
