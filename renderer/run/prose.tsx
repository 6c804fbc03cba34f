import { lazy, Suspense } from 'react'
import { LongWords } from './long-words.tsx'
import styles from './markdown.module.css'

const Markdown = lazy(() => import('./markdown.tsx'))

/** An agent's words as Markdown, and as plain text until the parser has loaded. */
export function Prose({ text, streaming = false }: { text: string; streaming?: boolean }) {
  return (
    <Suspense
      fallback={
        <p className={styles.plain}>
          <LongWords text={text} />
        </p>
      }
    >
      <Markdown text={text} streaming={streaming} />
    </Suspense>
  )
}
