import type { Listing } from '../domain/builtin.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'

const MAX_REDIRECTS = 3
const ANSWER_WITHIN_MS = 20_000

export interface HubFile {
  url: string
  sizeBytes: number
  sha256: string
}

/** The hub tells a large file's size and SHA-256 in the redirect that leads to its storage. */
export async function findOnHub(hub: string, listing: Listing, signal?: AbortSignal): Promise<HubFile> {
  let url = `${hub.replace(/\/+$/, '')}/${listing.repository}/resolve/main/${listing.file}`
  const limit = AbortSignal.any([AbortSignal.timeout(ANSWER_WITHIN_MS), ...(signal ? [signal] : [])])
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const { headers } = await askHub(url, { method: 'HEAD', redirect: 'manual', signal: limit })
    const sha256 = headers.get('x-linked-etag')?.match(/\b[0-9a-f]{64}\b/)?.[0]
    const sizeBytes = Number(headers.get('x-linked-size') ?? headers.get('content-length'))
    if (sha256 && sizeBytes > 0) return { url, sizeBytes, sha256 }
    const moved = headers.get('location')
    if (!moved) break
    url = new URL(moved, url).href
  }
  throw new Refusal('model-failed', `${hub} gave no size and checksum for ${listing.file}, so it cannot be verified.`)
}

export async function askHub(url: string, init: RequestInit): Promise<Response> {
  if (!/^https?:/.test(url) || !URL.canParse(url))
    throw new Refusal('bad-input', 'HF_ENDPOINT must be an address that starts with https:// or http://.')
  const { origin } = new URL(url)
  const response = await fetch(url, init).catch((error: Error) => {
    const cause = messageOf(error.cause ?? error) || error.message
    throw new Refusal('model-failed', `Cannot reach ${origin}. Check your connection and try again. (${cause})`)
  })
  if (response.status < 400) return response
  await response.body?.cancel()
  const remedy = 'Try again later, or choose a GGUF file of your own.'
  throw new Refusal('model-failed', `${origin} did not hand out the model (status ${response.status}). ${remedy}`)
}
