import type * as z from 'zod'
import { Refusal } from '../domain/refusal.ts'
import { clip, parseForeign } from '../remote/foreign-json.ts'
import { fromPage, PAGE_LIMITS } from './page-link.ts'

const { messageChars, messagesPerSecond, charsPerSecond } = PAGE_LIMITS

/** All that one page sends comes through here. */
export class Gate {
  #second = { startedAt: 0, messages: 0, chars: 0 }

  /** The message as plain, checked JSON. Refuses one that is malformed or past a limit. */
  admit(message: unknown): z.output<typeof fromPage> {
    const text = jsonOf(message)
    const now = performance.now()
    if (now - this.#second.startedAt > 1000) this.#second = { startedAt: now, messages: 0, chars: 0 }
    this.#second.messages += 1
    this.#second.chars += text.length
    if (this.#second.messages > messagesPerSecond || this.#second.chars > charsPerSecond) {
      throw refusal(`It sent more than ${messagesPerSecond} messages or ${charsPerSecond} characters in a second.`)
    }
    const { data, error } = fromPage.safeParse(parseForeign(text))
    if (error) throw refusal(`It sent a message that cannot be read (${firstFault(error)}).`)
    return data
  }
}

export function firstFault({ issues: [issue] }: z.ZodError): string {
  return clip([issue?.path.join('.'), issue?.message].filter(Boolean).join(': '), 300)
}

/** Counts as it goes: a small message that names one object many times can be vast as text. */
function jsonOf(message: unknown): string {
  let chars = 0
  const count = (key: string, value: unknown) => {
    chars += 1 + (/^\d/.test(key) ? 0 : key.length) + (typeof value === 'string' ? value.length : 0)
    if (chars > messageChars) throw refusal(`It sent a message of more than ${messageChars} characters.`)
    return value
  }
  try {
    return JSON.stringify(message, count) ?? 'null'
  } catch (error) {
    throw error instanceof Refusal ? error : refusal('It sent a message that is not JSON.')
  }
}

const refusal = (message: string) => new Refusal('remote-failed', message)
