import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, type BrowserWindow, screen } from 'electron'
import * as z from 'zod'

const boundsSchema = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() })
type Bounds = z.infer<typeof boundsSchema>

const boundsFile = () => join(app.getPath('userData'), 'bounds.json')

/** Where the window was last, moved and shrunk to fit the displays that are there now. */
export function savedBounds(): Partial<Bounds> {
  const saved = readBounds()
  const area = (saved ? screen.getDisplayMatching(saved) : screen.getPrimaryDisplay()).workArea
  const width = Math.min(saved?.width ?? 1440, area.width)
  const height = Math.min(saved?.height ?? 900, area.height)
  if (!saved) return { width, height }
  const x = Math.max(area.x, Math.min(saved.x, area.x + area.width - width))
  const y = Math.max(area.y, Math.min(saved.y, area.y + area.height - height))
  return { x, y, width, height, maximized: saved.maximized }
}

export function rememberBounds(window: BrowserWindow): void {
  window.on('close', () => {
    try {
      writeFileSync(boundsFile(), JSON.stringify({ ...window.getNormalBounds(), maximized: window.isMaximized() }))
    } catch {
      // A full disk must not keep the window from closing.
    }
  })
}

function readBounds(): Bounds | undefined {
  try {
    return boundsSchema.parse(JSON.parse(readFileSync(boundsFile(), 'utf8')))
  } catch {
    return undefined
  }
}
