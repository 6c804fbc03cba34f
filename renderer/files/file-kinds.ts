import type { FileRef } from '../../agents/domain/files.ts'

const KINDS = [
  // Only pictures made of pixels: SVG is a document, and is shown as its source like HTML.
  ['image', /^image\/(png|jpeg|gif|webp|avif|bmp)$/],
  ['markdown', /^text\/(x-)?markdown$/],
  ['json', /^application\/(.+\+)?json$/],
  ['text', /^text\/|\+xml$|^application\/(xml|yaml|toml|sql|x-sql|x-sh|javascript|jsonl|x-ndjson)$/],
] as const

export function bareType({ mediaType }: FileRef): string {
  return mediaType.replace(/;.*/s, '').trim().toLowerCase()
}

export function previewKind(file: FileRef): (typeof KINDS)[number][0] | undefined {
  return KINDS.find(([, types]) => types.test(bareType(file)))?.[0]
}

/** "310 B", "12 KB" or "1.4 MB". */
export function formatSize({ sizeBytes }: FileRef): string | undefined {
  if (sizeBytes === undefined) return undefined
  if (sizeBytes < 2 ** 10) return `${sizeBytes} B`
  return sizeBytes < 2 ** 20 ? `${Math.round(sizeBytes / 2 ** 10)} KB` : `${(sizeBytes / 2 ** 20).toFixed(1)} MB`
}
