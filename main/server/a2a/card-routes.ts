import { hash } from 'node:crypto'
import type { Dialect } from '../../../agents/domain/remote.ts'
import { askedVersion, type Inbound, requireVerb } from './inbound.ts'

/** A card is in 1.0, unless 0.3 is asked for by name. */
export function serveCard(inbound: Inbound): Promise<void> {
  return sendCard(inbound, inbound.path.agent, askedVersion(inbound) === '0.3' ? '0.3' : '1.0')
}

/** The address from before 0.3. Only the early dialect names its agent in the query. */
export function serveOlderCard(inbound: Inbound): Promise<void> {
  const named = inbound.query.get('agentId')
  return sendCard(inbound, named ?? inbound.path.agent, named === null ? '0.3' : 'early')
}

export function serveKeys(inbound: Inbound): void {
  sendPublic(inbound, inbound.site.signer.jwks)
}

async function sendCard(inbound: Inbound, agent: string | undefined, dialect: Dialect): Promise<void> {
  sendPublic(inbound, await inbound.site.card(agent, dialect, inbound.request.headers.host ?? ''))
}

function sendPublic(inbound: Inbound, document: object): void {
  const { site, request, response, outlet } = inbound
  requireVerb(inbound, 'GET', 'HEAD')
  // Signing the same card twice gives different bytes, so the tag is a weak one.
  const content = JSON.stringify([{ ...document, signatures: undefined }, site.signer.jwks])
  const tag = `"${hash('sha256', content, 'base64url')}"`
  const headers = {
    ETag: `W/${tag}`,
    'Last-Modified': site.changedAt.toUTCString(),
    'Cache-Control': 'public, max-age=60',
    Vary: 'Origin, A2A-Version, Accept',
  }
  if (request.headers['if-none-match']?.includes(tag)) response.writeHead(304, headers).end()
  else outlet.reply(document, 200, headers)
}
