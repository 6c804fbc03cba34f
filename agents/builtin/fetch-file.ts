import { createHash } from 'node:crypto'
import { createReadStream, statSync } from 'node:fs'
import { open, rm, statfs } from 'node:fs/promises'
import { dirname } from 'node:path'
import { formatSize, type Progress } from '../domain/builtin.ts'
import { Refusal } from '../domain/refusal.ts'
import { askHub, type HubFile } from './hub.ts'

/** Left free, so that the journal can still be written. */
const SPARE_BYTES = 200e6

interface FetchOptions {
  signal: AbortSignal
  onProgress(progress: Progress): void
}

export function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0
}

/** Completes the file at `path`, from wherever an earlier try left it, and verifies it. */
export async function fetchFile(source: HubFile, path: string, options: FetchOptions): Promise<void> {
  const { sizeBytes, sha256 } = source
  if (sizeOf(path) < sizeBytes) await fetchRest(source, path, options)
  options.onProgress({ state: 'checking', haveBytes: sizeBytes, totalBytes: sizeBytes })
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(path, { signal: options.signal, highWaterMark: 2 ** 20 }))
    hash.update(chunk)
  if (hash.digest('hex') === sha256) return
  await rm(path)
  throw new Refusal('model-failed', 'The download did not match its checksum, so it was deleted. Download it again.')
}

async function fetchRest({ url, sizeBytes }: HubFile, path: string, { signal, onProgress }: FetchOptions) {
  let haveBytes = sizeOf(path)
  await requireRoom(dirname(path), sizeBytes - haveBytes)
  const response = await askHub(url, { signal, headers: haveBytes > 0 ? { range: `bytes=${haveBytes}-` } : {} })
  // A server may ignore the range, and send it all.
  if (response.status !== 206) haveBytes = 0
  const file = await open(path, haveBytes > 0 ? 'a' : 'w')
  try {
    for await (const chunk of chunksOf(response)) {
      await file.appendFile(chunk)
      haveBytes += chunk.length
      if (haveBytes > sizeBytes) break
      onProgress({ state: 'downloading', haveBytes, totalBytes: sizeBytes })
    }
    await file.sync()
  } finally {
    await file.close()
  }
  if (haveBytes >= sizeBytes) return
  const where = `${formatSize(haveBytes)} of ${formatSize(sizeBytes)}`
  throw new Refusal('model-failed', `The download broke off at ${where}. Start it again to go on from there.`)
}

async function* chunksOf({ body }: Response): AsyncGenerator<Uint8Array> {
  try {
    yield* body ?? []
  } catch {
    // A broken connection shows in the count of bytes.
  }
}

async function requireRoom(dir: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(dir)
  if (bavail * bsize >= bytes + SPARE_BYTES) return
  const sizes = `The model needs ${formatSize(bytes + SPARE_BYTES)} of free disk, and ${dir} has ${formatSize(bavail * bsize)}`
  throw new Refusal('storage', `${sizes}. Make room and try again.`)
}
