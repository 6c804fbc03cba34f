import type { Session, WebContents } from 'electron'
import { PAGE_SCHEME } from './app-protocol.ts'

const PLACES = ['http:', 'https:', `${PAGE_SCHEME}:`]
const IN_FRAMES = [...PLACES, 'about:', 'blob:', 'data:']
const FETCHED = [...IN_FRAMES, 'ws:', 'wss:', 'devtools:']
/** Frames inherit it. It leaves out popups, downloads and modals, of which `print()` has no other switch. */
const SANDBOX = 'sandbox allow-scripts allow-same-origin allow-forms'

const isOneOf = (schemes: string[], url: string) => schemes.includes(URL.parse(url)?.protocol ?? '')

/** A page's partition grants nothing, saves nothing to the user's folders, and loads only from the web and the page's folder. */
export function confineSession(session: Session): void {
  session.setPermissionCheckHandler(() => false)
  session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  session.setDevicePermissionHandler(() => false)
  session.setSpellCheckerLanguages([])
  session.removeAllListeners('will-download').on('will-download', (event) => event.preventDefault())
  session.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !isOneOf(FETCHED, url) }))
  session.webRequest.onHeadersReceived(({ resourceType, responseHeaders = {} }, answer) => {
    if (resourceType !== 'mainFrame') return answer({})
    const name = Object.keys(responseHeaders).find((each) => /^content-security-policy$/i.test(each))
    const header = name ?? 'Content-Security-Policy'
    answer({ responseHeaders: { ...responseHeaders, [header]: [...(responseHeaders[header] ?? []), SANDBOX] } })
  })
}

export function confinePage(contents: WebContents): void {
  contents.setWindowOpenHandler(() => ({ action: 'deny' }))
  contents.on('will-frame-navigate', (event) => {
    if (!isOneOf(event.isMainFrame ? PLACES : IN_FRAMES, event.url)) event.preventDefault()
  })
  // Here, preventing the default lets the page go although it asks to stay.
  contents.on('will-prevent-unload', (event) => event.preventDefault())
  contents.on('content-bounds-updated', (event) => event.preventDefault())
  // Otherwise Electron shows any site that asks the first of the user's certificates.
  contents.on('select-client-certificate', (event, _url, _certificates, choose) => {
    event.preventDefault()
    Reflect.apply(choose, undefined, [])
  })
}
