/** Of one message from another program: room for a 20 MB file in base64. */
export const MAX_MESSAGE_BYTES = 32 * 2 ** 20

/** Passes a body on, and throws as soon as it is past `maxBytes`. */
export async function* capped(body: AsyncIterable<Uint8Array> | null, maxBytes: number, tooLarge: () => Error) {
  let sizeBytes = 0
  for await (const bytes of body ?? []) {
    sizeBytes += bytes.length
    if (sizeBytes > maxBytes) throw tooLarge()
    yield bytes
  }
}
