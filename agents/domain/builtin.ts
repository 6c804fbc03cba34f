import type { ModelSpec } from './model-spec.ts'
import { Refusal } from './refusal.ts'

/** A model that can be downloaded. Its size and checksum are the hub's to tell. */
export interface Listing {
  id: string
  name: string
  licence: string
  repository: string
  file: string
}

export const DEFAULT_LISTING: Listing = {
  id: 'qwen3-4b-instruct',
  name: 'Qwen3 4B Instruct',
  licence: 'Apache 2.0',
  repository: 'unsloth/Qwen3-4B-Instruct-2507-GGUF',
  file: 'Qwen3-4B-Instruct-2507-Q4_K_M.gguf',
}

export const LISTINGS: readonly Listing[] = [DEFAULT_LISTING]

export interface Progress {
  state: 'downloading' | 'checking'
  haveBytes: number
  /** Unknown until the hub has answered. */
  totalBytes?: number
}

export interface ListingStatus extends Listing, Omit<Progress, 'state'> {
  state: Progress['state'] | 'absent' | 'partial' | 'ready'
  /** Why this process's last download of it failed. */
  failure?: string
}

export function listingOf(id: string): Listing {
  const listing = LISTINGS.find((each) => each.id === id)
  if (listing) return listing
  const known = LISTINGS.map((each) => each.id).join(', ')
  throw new Refusal('no-model', `There is no built-in model "${id}". Choose ${known}, or a GGUF file of your own.`)
}

/** File managers put quotes round a copied path. */
export function fileSpec(path: string): ModelSpec & { file: string } {
  const file = path.trim().replace(/^(["'])(.*)\1$/, '$2')
  const name = file.split(/[\\/]/).at(-1) ?? ''
  return { provider: 'builtin', id: name.replace(/(?<=.)\.gguf$/i, ''), file }
}

export function formatSize(bytes: number): string {
  return bytes >= 999.5e6 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`
}

export function formatProgress({ state, haveBytes, totalBytes }: Omit<ListingStatus, keyof Listing>): string {
  if (state === 'checking') return 'Verifying the checksum…'
  return totalBytes ? `${formatSize(haveBytes)} of ${formatSize(totalBytes)}` : 'Starting…'
}
