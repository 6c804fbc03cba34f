import { once } from 'node:events'
import { createServer } from 'node:http'
import { onTestFinished } from 'vitest'

/** A SearXNG on loopback, which finds these pages for each query. Returns the tool for a team file. */
export async function startSearch(pagesFor) {
  const server = createServer((request, response) => {
    const query = new URL(request.url, 'http://127.0.0.1').searchParams.get('q')
    const results = pagesFor(query).map((url) => ({
      url,
      title: `Title of ${new URL(url).pathname}`,
      content: 'Some facts',
    }))
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ results }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { kind: 'searxng', url: `http://127.0.0.1:${server.address().port}` }
}

/** A script that calls its first tool once with these queries, and then says this. */
export function searchesThenSays(queries, text) {
  return ({ results, tools }) => (results.length > 0 ? { text } : { calls: [[tools[0], { queries }]] })
}
