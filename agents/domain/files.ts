import type { Part } from './a2a.ts'

export const MAX_FILE_BYTES = 22 * 2 ** 20

/** Inside the engine a file part carries this in place of its bytes, followed by their hash. */
export const FILE_SCHEME = 'switchboard-file:'

/** How facts and bodies refer to stored bytes: a scheme, then their hash. */
export const FILE_REFERENCE = /(switchboard-(?:file|bytes):)([\da-f]{64})/g

/** A file part without its bytes. `url` is one of ours, or an address elsewhere that is never fetched unasked. */
export interface FileRef {
  url: string
  name: string
  mediaType: string
  sizeBytes?: number
}

export function isStored(url: string | undefined): url is string {
  return url?.startsWith(FILE_SCHEME) ?? false
}

export function filesOf(parts: readonly Part[]): FileRef[] {
  return parts.flatMap(({ url, filename, mediaType = 'application/octet-stream', metadata }) => {
    const sizeBytes = typeof metadata?.sizeBytes === 'number' ? metadata.sizeBytes : undefined
    return url === undefined ? [] : { url, name: filename || 'file', mediaType, sizeBytes }
  })
}

export function filePart({ url, name, mediaType, sizeBytes }: FileRef): Part {
  return { url, filename: name, mediaType, ...(sizeBytes !== undefined && { metadata: { sizeBytes } }) }
}
