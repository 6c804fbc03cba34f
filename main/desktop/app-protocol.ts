import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { net, protocol } from 'electron'
import { RENDERER_HEADERS, rendererDir } from '../server/renderer-files.ts'

export const APP_URL = 'app://switchboard/'
export const PAGE_SCHEME = 'switchboard-page'

/** A scheme of our own gives the page a true origin. Under file:, `'self'` would mean every file on the disk. */
export function registerSchemes(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } },
    { scheme: PAGE_SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ])
}

/** Resolves once a script has been handed over whole. */
export function serveRenderer(): Promise<void> {
  const { promise: scriptSent, resolve } = Promise.withResolvers<void>()
  protocol.handle('app', async (request) => {
    // Parsing has resolved any `..`, and the path stays encoded, so it cannot leave the folder.
    const { host, pathname } = new URL(request.url)
    if (`app://${host}/` !== APP_URL) return new Response(null, { status: 404 })
    const path = join(rendererDir, pathname === '/' ? 'index.html' : pathname)
    const file = await net.fetch(pathToFileURL(path).href).catch(() => null)
    if (!file) return new Response(null, { status: 404 })
    const body = path.endsWith('.js')
      ? file.body?.pipeThrough(new TransformStream({ flush: () => resolve() }))
      : file.body
    return new Response(body, { headers: { ...Object.fromEntries(file.headers), ...RENDERER_HEADERS } })
  })
  return scriptSent
}
