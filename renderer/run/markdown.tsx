import { Component, memo, type ReactNode, useEffect, useRef, useState } from 'react'
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import remend from 'remend'
import { LongWords, piecesOf } from './long-words.tsx'
import styles from './markdown.module.css'
import { markdownBlocks, markdownSections, type Sections } from './markdown-blocks.ts'

type HtmlElement = NonNullable<ExtraProps['node']>

/** Parsing is slower than linear in length and in marks that can nest, so a piece with more stays plain text. */
const MAX_PARSED_CHARS = 40_000
const MAX_MARKS = 2000
/** A growing piece longer than this is parsed again only after each further stride. */
const LONG_BLOCK_CHARS = 4096
const STRIDE_CHARS = 512

/** A long text shows so many sections at once, and the others one by one, between frames. */
const SECTIONS_AT_FIRST = 4

const PLUGINS = [remarkGfm]
const HTML_PLUGINS = [() => cutLongWords]
const COMPONENTS: Components = {
  a: ({ href, children }) =>
    href ? (
      <a href={href} title={href} target="_blank" rel="noreferrer noopener">
        {children}
      </a>
    ) : (
      <span>{children}</span>
    ),
  // Loading an image would tell its host what the address holds, and a model chooses the address.
  img: ({ alt }) => <span className={styles.image}>[image{alt ? `: ${alt}` : ''}]</span>,
}

function cutLongWords(parent: HtmlElement): void {
  // Code blocks scroll instead of wrapping.
  if (parent.tagName === 'pre') return
  parent.children = parent.children.flatMap((child): HtmlElement['children'] => {
    if (child.type === 'element') cutLongWords(child)
    if (child.type !== 'text') return [child]
    const wbr: HtmlElement = { type: 'element', tagName: 'wbr', properties: {}, children: [] }
    return piecesOf(child.value)
      .flatMap((value) => [wbr, { ...child, value }])
      .slice(1)
  })
}

function tooHeavy(text: string): boolean {
  return text.length > MAX_PARSED_CHARS || (text.match(/[[*_>]/g)?.length ?? 0) > MAX_MARKS
}

function safeUrl(url: string): string {
  return /^(https?:\/\/|mailto:)/i.test(url) ? url : ''
}

/** Text nested thousands deep overflows the parser's stack. It is then shown as it came. */
class PlainOnError extends Component<{ plain: ReactNode; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false }

  static getDerivedStateFromError() {
    return { failed: true }
  }

  override render() {
    return this.state.failed ? this.props.plain : this.props.children
  }
}

const Block = memo(function Block({ text, growing }: { text: string; growing: boolean }) {
  const plain = (
    <p className={styles.plain}>
      <LongWords text={text} />
    </p>
  )
  if (tooHeavy(text)) return plain
  return (
    <PlainOnError plain={plain}>
      <ReactMarkdown
        remarkPlugins={PLUGINS}
        rehypePlugins={HTML_PLUGINS}
        components={COMPONENTS}
        urlTransform={safeUrl}
      >
        {growing ? remend(text, { linkMode: 'text-only', katex: false }) : text}
      </ReactMarkdown>
    </PlainOnError>
  )
})

function paced(block: string): string {
  return block.length > LONG_BLOCK_CHARS ? block.slice(0, block.length - (block.length % STRIDE_CHARS)) : block
}

const Section = memo(function Section({ text }: { text: string }) {
  const blocks = tooHeavy(text) ? markdownBlocks(text) : [text]
  return (
    <div className={`${styles.markdown} ${styles.section}`}>
      {blocks.map((block, index) => (
        <Block key={index} text={block} growing={false} />
      ))}
    </div>
  )
})

export default function Markdown({ text, streaming }: { text: string; streaming: boolean }) {
  const sections = useRef<Sections>(undefined)
  const [ready, setReady] = useState(SECTIONS_AT_FIRST)
  // A finished text is parsed whole, because a reference link may be defined far from its use.
  sections.current = streaming || tooHeavy(text) ? markdownSections(text, sections.current) : undefined
  const { closed, open } = sections.current ?? { closed: [], open: [text] }
  const isBehind = ready < closed.length
  useEffect(() => {
    if (!isBehind) return
    const timer = setTimeout(() => setReady(ready + 1))
    return () => clearTimeout(timer)
  }, [isBehind, ready])
  return (
    <div className={styles.markdown} data-streaming={streaming || undefined}>
      {closed.slice(0, ready).map((section, index) => (
        <Section key={index} text={section} />
      ))}
      {open.map((block, index) => {
        const growing = streaming && index === open.length - 1
        return <Block key={index} text={growing ? paced(block) : block} growing={growing} />
      })}
    </div>
  )
}
