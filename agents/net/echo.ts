export const HIDDEN = '[removed]'

/** Local servers take any word for a key. Hiding such a one would garble the answers that use the word. */
const STAND_IN = /^(.{0,7}|lm-?studio|llama[.-]?cpp|not[-_]?needed|anything|password|placeholder)$/is

export const isTelling = (secret: string | undefined): secret is string => !STAND_IN.test(secret ?? '')

/** How many of the text's last characters could be the start of the secret. */
export function openEnd(text: string, secret: string): number {
  const first = secret.charAt(0)
  for (let at = text.indexOf(first, text.length - secret.length + 1); at >= 0; at = text.indexOf(first, at + 1)) {
    if (secret.startsWith(text.slice(at))) return text.length - at
  }
  return 0
}

/** Hides a secret in text that comes in pieces. Only what could be its start waits for the next piece. */
export class EchoFilter {
  readonly #secret: string | undefined
  #held = ''

  constructor(secret: string | undefined) {
    this.#secret = isTelling(secret) ? secret : undefined
  }

  pass(piece: string): string {
    if (!this.#secret) return piece
    const text = (this.#held + piece).replaceAll(this.#secret, HIDDEN)
    const end = text.length - openEnd(text, this.#secret)
    this.#held = text.slice(end)
    return text.slice(0, end)
  }

  /** What was waiting, once the text is known to be whole. */
  end(): string {
    const held = this.#held
    this.#held = ''
    return held
  }
}
