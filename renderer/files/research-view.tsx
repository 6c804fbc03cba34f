import * as z from 'zod'
import type { Json } from '../../agents/domain/a2a.ts'
import { LongWords } from '../run/long-words.tsx'
import { clip } from '../run/wording.ts'
import styles from './json-view.module.css'
import { Paged } from './json-view.tsx'

const research = z.object({
  findings: z.array(z.object({ text: z.string(), sources: z.array(z.string()) })),
  sources: z.array(z.object({ url: z.string(), title: z.string().nullish() })),
  searched: z.boolean(),
})

export function researchIn(data: Json): z.infer<typeof research> | undefined {
  return research.safeParse(data, { jitless: true }).data
}

/** The sources, numbered. The findings are shown with them where no text tells of them. */
export function ResearchView({ of, withFindings }: { of: z.infer<typeof research>; withFindings: boolean }) {
  const numbers = new Map(of.sources.map(({ url }, index) => [url, index + 1]))
  const findingList = (findings: typeof of.findings) => (
    <ul className={styles.items} aria-label="Findings">
      {findings.map(({ text, sources }, index) => (
        <li key={index}>
          <LongWords text={clip(text)} />
          <span className={styles.none}>{sources.map((url) => numbers.has(url) && ` [${numbers.get(url)}]`)}</span>
        </li>
      ))}
    </ul>
  )
  const sourceList = (sources: typeof of.sources) => (
    <ol className={styles.items} aria-label="Sources">
      {sources.map((source, index) => (
        <SourceLink key={index} {...source} />
      ))}
    </ol>
  )
  return (
    <div className={styles.research}>
      {withFindings && <Paged items={of.findings} show={findingList} />}
      <p className={styles.label}>{of.sources.length > 0 ? 'Sources' : 'No sources'}</p>
      {of.sources.length > 0 && <Paged items={of.sources} show={sourceList} />}
    </div>
  )
}

function SourceLink({ url, title }: { url: string; title?: string | null }) {
  const host = /^https?:\/\//i.test(url) ? URL.parse(url)?.host : undefined
  const name = clip(title || url, 200)
  return (
    <li>
      {host ? (
        <a href={url} title={url} target="_blank" rel="noreferrer noopener">
          {name}
        </a>
      ) : (
        name
      )}
      {title && <span className={styles.host}>{host ?? clip(url, 200)}</span>}
    </li>
  )
}
