import { readFile } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import { contentType } from 'mime-types'
import { isInside, realPath } from '../../agents/teams/real-path.ts'
import { Folder } from '../../agents/tools/folder.ts'

/**
 * Answers a local page's requests from its folder. `withheld` are files and folders of the workbench that may lie in
 * it. One that holds the page itself, as the data folder holds the examples, is passed over.
 */
export function pageFiles(file: string, host: string, withheld: string[]): (request: Request) => Promise<Response> {
  const folder = new Folder(dirname(file))
  const hidden = withheld.map(realPath).filter((path) => !isInside(path, folder.root))

  return async (request) => {
    try {
      const url = new URL(request.url)
      const path = decodeURIComponent(url.pathname).slice(1) || basename(file)
      const real = folder.locate(path.endsWith('/') ? `${path}index.html` : path)
      if (url.host !== host || hidden.some((each) => isInside(each, real))) return notFound()
      const type = contentType(basename(real)) || 'application/octet-stream'
      return new Response(await readFile(real), { headers: { 'Content-Type': type, 'Cache-Control': 'no-store' } })
    } catch {
      return notFound()
    }
  }
}

/** What is withheld looks the same as what is not there. */
const notFound = () => new Response('Not found', { status: 404 })
