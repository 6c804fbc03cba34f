import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, type BrowserWindow, type Rectangle, screen } from 'electron'

type Bounds = Rectangle & { maximized: boolean }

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
    // Checked without a schema, whose library would have to load before the window could open.
    const { x, y, width, height, maximized } = JSON.parse(readFileSync(boundsFile(), 'utf8'))
    return [x, y, width, height].every(Number.isSafeInteger)
      ? { x, y, width, height, maximized: maximized === true }
      : undefined
  } catch {
    return undefined
  }
}
