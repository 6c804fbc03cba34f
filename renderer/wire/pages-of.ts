import type { WirePage, WireQuery } from '../../agents/domain/wire.ts'

/** The content of each page of a query, to its end. */
export async function* pagesOf(read: (query: WireQuery) => Promise<WirePage<string>>, query: WireQuery) {
  let page = await read(query)
  yield page.content
  while (!page.done) {
    page = await read({ ...query, cursor: page.cursor })
    yield page.content
  }
}
