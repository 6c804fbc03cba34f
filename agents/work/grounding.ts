import * as z from 'zod'
import type { Artifact, Json, JsonObject, Part } from '../domain/a2a.ts'
import type { Source } from './tool.ts'

export const UNSOURCED_NOTICE =
  "No search backs this research: it rests on the model's own knowledge, and may be wrong or out of date."

/** An address ends before closing punctuation, and has only balanced brackets. */
const LINK = /https?:\/\/(?:[^\s<>"'`\\()[\]]|\([^\s()<>"]{0,200}\))+(?<![.,;:!?*_])/gi
const LINK_IN_TEXT = new RegExp(`(${LINK.source})([)>]?)`, 'gi')

const markSchema = z.object({ urls: z.array(z.string()), unsourced: z.boolean() })
const marksSchema = z.array(markSchema).optional()

/** Two spellings of one page's address compare equal. */
const pageOf = (url: string) => (URL.parse(url)?.href ?? url).replace(/#.*/, '').replace(/\/$/, '')
const linksIn = (text: string) => text.match(LINK) ?? []

/** The marks on an output, as they travel on to the next agent in a part's metadata. */
export function marksOf(artifacts: readonly Artifact[]): JsonObject {
  const marks = artifacts.flatMap(({ metadata }) => metadata?.grounding ?? [])
  return marks.length > 0 ? { grounding: marks } : {}
}

/**
 * What a task's answer can honestly cite. A researcher keeps only the links that its tools returned, and says so if
 * they returned none. Whoever builds on research passes that on: other links are marked, and the notice stays.
 */
export class Grounding {
  readonly #researches: boolean
  readonly #sources = new Map<string, Source>()
  readonly #known = new Set<string>()
  #buildsOnResearch = false
  #inheritsNotice = false

  constructor(researches: boolean) {
    this.#researches = researches
  }

  /** `vouched`: the parts come from a tool or a person, so their links are not a model's invention. */
  take(parts: readonly Part[], vouched: boolean, sources: readonly Source[] = []): void {
    for (const source of sources) {
      if (!this.#sources.has(pageOf(source.url))) this.#sources.set(pageOf(source.url), source)
      this.#known.add(pageOf(source.url))
    }
    for (const { text = '', metadata } of parts) {
      if (vouched) for (const url of linksIn(text)) this.#known.add(pageOf(url))
      for (const { urls, unsourced } of marksSchema.safeParse(metadata?.grounding).data ?? []) {
        this.#buildsOnResearch = true
        this.#inheritsNotice ||= unsourced
        for (const url of urls) this.#known.add(url)
      }
    }
  }

  /** The answer as it may leave the agent. */
  vet(answer: { text: string } | { data: Json }): Pick<Artifact, 'parts' | 'metadata'> {
    if (!this.#researches && !this.#buildsOnResearch) return { parts: [answer] }
    const unsourced = this.#researches ? this.#sources.size === 0 : this.#inheritsNotice
    const words = 'text' in answer ? this.#vetLinks(answer.text) : ''
    const notice = unsourced && !words.includes(UNSOURCED_NOTICE) ? `_${UNSOURCED_NOTICE}_` : ''
    const text = [words, notice].filter(Boolean).join('\n\n')
    const parts: Part[] = text ? [{ text }] : []
    const json = 'data' in answer ? this.#vetLinks(JSON.stringify(answer.data)) : ''
    if (json) parts.push({ data: JSON.parse(json) })
    if (this.#researches) parts.push({ data: this.#findings(words, words + json) })
    const urls = [...new Set(linksIn(words + json).map(pageOf))].filter((url) => this.#known.has(url))
    return { parts, metadata: { grounding: { urls: [...new Set([...urls, ...this.#sources.keys()])], unsourced } } }
  }

  #vetLinks(text: string): string {
    const isKnown = (url: string) => this.#known.has(pageOf(url))
    if (!this.#researches)
      return text.replace(LINK_IN_TEXT, (link, url) => (isKnown(url) ? link : `${link} (unverified link)`))
    return text
      .replace(new RegExp(`\\[([^\\[\\]]{0,500})\\]\\((${LINK.source})\\)`, 'gi'), (link, label, url) =>
        isKnown(url) ? link : `${label} ${url}`,
      )
      .replace(LINK, (url) => (isKnown(url) ? url : '(unverified link removed)'))
  }

  /** Each list item or paragraph is a finding. `sources` has the cited ones, or all that were found if none is cited. */
  #findings(text: string, whole: string): Json {
    const cited = (within: string) => [
      ...new Set(linksIn(within).flatMap((url) => this.#sources.get(pageOf(url)) ?? [])),
    ]
    const findings = text
      .split(/\n\s*\n|\n(?=\s*(?:[-*+]|\d+[.)])\s)/)
      .map((block) =>
        block
          .replace(/^#+ .*$/gm, '')
          .trim()
          .replace(/^(?:[-*+]|\d+[.)])\s+/, ''),
      )
      .filter(Boolean)
      .map((finding) => ({ text: finding, sources: cited(finding).map(({ url }) => url) }))
    const sources = cited(whole).length > 0 ? cited(whole) : [...this.#sources.values()]
    return { findings, sources: sources.map(({ url, title }) => ({ url, title })), searched: this.#sources.size > 0 }
  }
}
