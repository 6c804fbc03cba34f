import { join } from 'node:path'
import { app, BrowserWindow, type IpcMainEvent, type Rectangle, type Session } from 'electron'
import { Refusal } from '../../agents/domain/refusal.ts'
import { PAGE_LIMITS, type PageLink, type ToPage } from '../../agents/pages/page-link.ts'
import icon from '../../resources/icon.png?asset'
import { PAGE_SCHEME } from './app-protocol.ts'
import { DocumentLink } from './document-link.ts'
import { confinePage } from './page-confinement.ts'
import { offerTextMenu } from './text-menu.ts'

const LOAD_TIMEOUT_MS = 30_000
/** Chromium's code for a load that another has replaced. */
const ABORTED = -3

/** `URL.origin` is "null" for a scheme that Node does not know. */
function originOf(url: string): string {
  const parsed = URL.parse(url)
  return parsed?.host ? `${parsed.protocol}//${parsed.host}` : 'an address with no origin'
}

/** A page's window. It outlives a reload or a visit to a sign-in page, but its link does not. */
export class PageView {
  readonly window: BrowserWindow
  #url = ''
  #title = ''
  /** The address of the document, by which a reload is told from a navigation. */
  #shown?: string
  #failed = false
  #link?: DocumentLink
  #loading?: PromiseWithResolvers<PageLink>

  constructor(session: Session, bounds: Rectangle) {
    this.window = new BrowserWindow({
      ...bounds,
      icon,
      show: false,
      fullscreenable: false,
      webPreferences: {
        session,
        preload: join(import.meta.dirname, '..', 'preload', 'page.cjs'),
        sandbox: true,
        contextIsolation: true,
        devTools: !app.isPackaged,
        disableDialogs: true,
        spellcheck: false,
        focusOnNavigation: false,
        // It works for agents while other windows cover it.
        backgroundThrottling: false,
      },
    })
    offerTextMenu(this.window)
    // The title says whose window this is and where it has gone, so the page may not choose it.
    this.window.on('page-title-updated', (event) => event.preventDefault())
    this.window.on('closed', () => this.#end('The page was closed.'))
    const contents = this.window.webContents
    confinePage(contents)
    contents.on('did-navigate', (_event, url, status) => this.#arrive(url, status))
    contents.on('did-navigate-in-page', (_event, url, isMainFrame) => {
      if (isMainFrame) this.#shown = url
    })
    contents.on('did-finish-load', () => this.#loaded())
    contents.on('did-fail-load', (_event, code, description, _url, isMainFrame) => {
      if (isMainFrame && code !== ABORTED) this.#fail(`Loading failed (${description}).`)
    })
    contents.on('render-process-gone', (_event, { reason }) => this.#fail(`The page crashed (${reason}).`))
    contents.ipc.on('page:is-bridged', (event) => {
      event.returnValue = this.#isBridged(event)
    })
    contents.ipc.on('page:message', (event, json) => this.#isBridged(event) && this.#receive(event, String(json)))
  }

  load(url: string, title: string): Promise<PageLink> {
    this.#end('The page was opened again.')
    this.#url = url
    this.#title = title
    this.#loading = Promise.withResolvers()
    const { promise } = this.#loading
    // A page whose last image never comes may still work.
    const timer = setTimeout(() => {
      if (this.#link) this.#loaded()
      else this.#fail(`The page did not load within ${LOAD_TIMEOUT_MS / 1000} seconds.`)
    }, LOAD_TIMEOUT_MS)
    this.window.setTitle(title)
    if (!this.window.isVisible()) this.window.showInactive()
    // The events tell how it ends: this promise also fails when the page only redirects itself.
    this.window.loadURL(url).catch(() => {})
    return promise.finally(() => clearTimeout(timer))
  }

  /** Tells nobody, so that its tasks stay as they are and can be resumed after a restart. */
  abandon(): void {
    this.#link = undefined
    this.#loading = undefined
    this.window.destroy()
  }

  #arrive(url: string, status: number): void {
    const origin = originOf(url)
    this.window.setTitle(`${this.#title} – ${origin.startsWith(PAGE_SCHEME) ? 'local page' : origin}`)
    if (origin !== originOf(this.#url)) {
      const remedy = this.#loading ? ' Sign in there if it asks, or give that address as the page.' : ''
      this.#end(`The page navigated away, to ${origin}.${remedy}`)
    } else if (!this.#loading) {
      this.#end(url === this.#shown ? 'The page was reloaded.' : 'The page navigated away.')
    } else if (status >= 400) {
      this.#fail(`Loading failed (status ${status}). Check the address.`)
    } else {
      this.#link = new DocumentLink(this.window)
      this.#link.onGone((reason) => this.#end(reason))
    }
    this.#shown = url
  }

  #loaded(): void {
    if (!this.#link) return
    this.#loading?.resolve(this.#link)
    this.#loading = undefined
  }

  #isBridged({ senderFrame, sender }: IpcMainEvent): boolean {
    return senderFrame === sender.mainFrame && senderFrame.origin === originOf(this.#url)
  }

  #receive(event: IpcMainEvent, json: string): void {
    if (json.length > PAGE_LIMITS.messageChars) {
      this.#fail(`The page sent a message of over ${PAGE_LIMITS.messageChars} characters, and was closed.`)
      return
    }
    const message = parse(json)
    if (this.#link?.isLive) this.#link.receive(message, json.length)
    else if (message.kind === 'think') {
      const refusal: ToPage = {
        kind: 'think-refusal',
        thinkId: String(message.thinkId),
        message: 'A page can think only while it works on a task.',
      }
      event.reply('page:message', JSON.stringify(refusal))
    }
  }

  #end(reason: string): void {
    const link = this.#link
    this.#loading?.reject(new Refusal('remote-failed', reason))
    this.#loading = undefined
    this.#link = undefined
    link?.end(reason)
  }

  #fail(reason: string): void {
    this.#end(reason)
    this.#failed = true
    // Chromium is still using the window while it reports on it.
    setImmediate(() => this.window.isDestroyed() || this.window.destroy())
  }

  get isUsable(): boolean {
    return !this.#failed && !this.window.isDestroyed()
  }
}

/** A page can replace `JSON.stringify` in its own world, so this may be anything. */
function parse(json: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(json))
  } catch {
    return {}
  }
}
