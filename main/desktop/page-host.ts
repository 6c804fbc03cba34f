import { createHash } from 'node:crypto'
import { statSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { app, type BrowserWindow, type Rectangle, type Session, screen, session } from 'electron'
import { isWebAddress } from '../../agents/domain/page.ts'
import { Refusal } from '../../agents/domain/refusal.ts'
import type { PageHost } from '../../agents/pages/page-link.ts'
import { PAGE_SCHEME } from './app-protocol.ts'
import { confineSession } from './page-confinement.ts'
import { pageFiles } from './page-files.ts'
import { PageView } from './page-view.ts'

const SIZE = { width: 620, height: 640 }
const CASCADE_PX = 32

const digest = (...words: string[]) => createHash('sha256').update(JSON.stringify(words)).digest('hex').slice(0, 32)

/** Opens each page in a window beside the workbench's. `withheld` gives the paths that no local page may read. */
export function hostPages(workbenchWindow: BrowserWindow, withheld: () => string[]): PageHost {
  const views = new Map<string, PageView>()
  let quitting = false

  function abandonAll(): void {
    quitting = true
    for (const view of views.values()) view.abandon()
  }
  workbenchWindow.once('closed', abandonAll)
  app.on('before-quit', (event) => event.defaultPrevented || abandonAll())

  function viewOf(key: string, partition: Session): PageView {
    const open = views.get(key)
    if (open?.isUsable) return open
    const view = new PageView(partition, beside(workbenchWindow, views.size))
    view.window.once('closed', () => views.get(key) === view && views.delete(key))
    views.set(key, view)
    return view
  }

  return {
    async open({ teamId, agent, title, address }) {
      if (quitting) throw new Refusal('remote-failed', 'Switchboard is quitting.')
      const key = digest(teamId, agent)
      const partition = session.fromPartition(`persist:page-${key}`)
      confineSession(partition)
      if (partition.protocol.isProtocolHandled(PAGE_SCHEME)) partition.protocol.unhandle(PAGE_SCHEME)
      const url = isWebAddress(address) ? address : serveFolder(partition, address, withheld())
      return viewOf(key, partition).load(url, title)
    },
  }
}

/** Gives the file's address. Each folder is an origin of its own. */
function serveFolder(partition: Session, file: string, withheld: string[]): string {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Refusal('not-found', `There is no file ${file}. Name an HTML file, relative to the team file.`)
  const host = `f${digest(dirname(file))}`
  partition.protocol.handle(PAGE_SCHEME, pageFiles(file, host, withheld))
  return `${PAGE_SCHEME}://${host}/${encodeURIComponent(basename(file))}`
}

/** To the right of the window, if the display has room. */
function beside(window: BrowserWindow, others: number): Rectangle {
  const bounds = window.getBounds()
  const area = screen.getDisplayMatching(bounds).workArea
  const width = Math.min(SIZE.width, area.width)
  const height = Math.min(SIZE.height, area.height)
  const right = bounds.x + bounds.width
  // With no room there it lies over the palette and the canvas, and leaves the run's questions and approvals in sight.
  const x = right + width <= area.x + area.width ? right : Math.max(area.x, bounds.x)
  return { x, y: Math.min(bounds.y + CASCADE_PX * (others + 2), area.y + area.height - height), width, height }
}
