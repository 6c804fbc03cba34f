import { once } from 'node:events'
import { createServer } from 'node:http'

/** A catalogue in which the server at `address` is the provider `id`, and offers `test-model` at these prices. */
export function catalogueOf(address, prices, id = 'acme') {
  const models = [{ id: 'test-model', match: { equals: 'test-model' }, prices }]
  return [{ id, api_pattern: new URL(address).origin.replaceAll('.', '\\.'), models }]
}

/** Serves its `body`, which a test may change, on loopback. */
export async function startCatalogueServer(body = undefined) {
  const server = createServer((_, response) => {
    served.requests++
    response.writeHead(served.status).end(typeof served.body === 'string' ? served.body : JSON.stringify(served.body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => {
    server.closeAllConnections()
    server.close()
  }
  const served = { url: `http://127.0.0.1:${server.address().port}/data.json`, body, status: 200, requests: 0, close }
  return served
}
