import * as z from 'zod'
import type { JsonObject } from '../domain/a2a.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { type Call, failure, type Outcome, operation, quoted } from './operation.ts'

export const HITS_PER_QUERY = 6
const SNIPPET_CHARS = 900
const TRACKING = /^(utm_|gclid$|fbclid$|msclkid$)/

type Hit = { url: string; title: string; snippet: string }

const input = z.object({
  queries: z.array(z.string().min(1).max(400)).min(1).max(5).describe('One to five queries, each from another angle'),
})
const hitSchema = z.object({
  url: z.url({ protocol: /^https?$/ }).max(2000),
  title: z.string().nullish(),
  content: z.string().nullish(),
})

export function searchOperation() {
  return operation('search', 'Search the web. Gives the title, address and an excerpt of each page found.', input)
}

export function queriesOf(args: JsonObject): string[] {
  const queries = input.parse(args).queries.flatMap((query) => query.trim() || [])
  if (queries.length === 0) throw new Refusal('bad-input', 'Give at least one query that is not blank.')
  return [...new Set(queries)]
}

/** Tavily and SearXNG answer in the same shape. */
export function readHits(body: unknown, service: string): Hit[] {
  const { results } = Object(body)
  if (!Array.isArray(results)) throw failure(`The answer is not one of ${service}'s. Check the tool's address.`)
  return results
    .flatMap((result) => hitSchema.safeParse(result).data ?? [])
    .slice(0, HITS_PER_QUERY)
    .map(({ url, title, content }) => ({
      url,
      title: (title?.trim() || url).slice(0, 300).toWellFormed(),
      snippet: (content ?? '').slice(0, SNIPPET_CHARS).toWellFormed(),
    }))
}

/** Runs the queries at once, and gives each page once. It fails only if all of them do. */
export async function gather(
  id: string,
  queries: string[],
  { note }: Pick<Call, 'note'>,
  search: (query: string) => Promise<Hit[]>,
): Promise<Outcome> {
  const answers = await Promise.allSettled(queries.map(search))
  if (answers.every((answer) => answer.status === 'rejected')) throw answers[0]?.reason
  const pages = new Map<string, Hit>()
  const failures: string[] = []
  for (const [index, answer] of answers.entries()) {
    if (answer.status === 'rejected') failures.push(`The query "${queries[index]}" failed. ${messageOf(answer.reason)}`)
    else for (const hit of answer.value) pages.set(pageKey(hit.url), pages.get(pageKey(hit.url)) ?? hit)
  }
  for (const text of failures) note(text)
  const results = [...pages.values()]
  const listed = results.map(({ title, url, snippet }) => `${title}\n${url}\n${snippet}`.trim()).join('\n\n')
  return {
    parts: [listed ? quoted(id, listed) : { text: 'Nothing was found.' }, ...failures.map((text) => quoted(id, text))],
    sources: results.map(({ url, title }) => ({ url, title })),
    data: { results },
  }
}

/** The same for addresses that differ only in scheme, "www.", a final slash, an anchor or tracking. */
function pageKey(address: string): string {
  const { host, pathname, searchParams } = new URL(address)
  const query = [...searchParams].filter(([name]) => !TRACKING.test(name)).sort()
  return JSON.stringify([host.replace(/^www\./, ''), pathname.replace(/\/$/, ''), query])
}
