import type { BrowserWindow } from 'electron'
import { PAGE_LIMITS, type PageLink, type ToPage } from '../../agents/pages/page-link.ts'
import { bringForward } from './window-messages.ts'

/** The link to the one document that a window shows now. */
export class DocumentLink implements PageLink {
  readonly #window: BrowserWindow
  readonly #early: unknown[] = []
  #earlyChars = 0
  #hear?: (message: unknown) => void
  #tellGone?: (reason: string) => void
  #reason?: string

  constructor(window: BrowserWindow) {
    this.#window = window
  }

  get isLive(): boolean {
    return this.#reason === undefined && !this.#window.isDestroyed()
  }

  send(message: ToPage): void {
    if (this.isLive) this.#window.webContents.send('page:message', JSON.stringify(message))
  }

  onMessage(listener: (message: unknown) => void): void {
    this.#hear = listener
    for (const message of this.#early.splice(0)) listener(message)
  }

  onGone(listener: (reason: string) => void): void {
    if (this.#reason === undefined) this.#tellGone = listener
    else listener(this.#reason)
  }

  show(): void {
    bringForward(this.#window)
  }

  close(reason = 'The page was closed.'): void {
    if (!this.isLive) return
    this.end(reason)
    this.#window.destroy()
  }

  receive(message: unknown, chars: number): void {
    if (this.#hear) {
      this.#hear(message)
      return
    }
    this.#earlyChars += chars
    if (this.#early.push(message) > PAGE_LIMITS.messagesPerSecond || this.#earlyChars > PAGE_LIMITS.charsPerSecond)
      this.close('The page sent too much while it loaded, and was closed.')
  }

  end(reason: string): void {
    if (this.#reason !== undefined) return
    this.#reason = reason
    this.#tellGone?.(reason)
  }
}
