import { realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'

/** Follows links as far as the path exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path))
  }
}

/** A folder counts as inside itself. */
export function isInside(dir: string, path: string): boolean {
  const route = relative(dir, path)
  return route.split(sep)[0] !== '..' && !isAbsolute(route)
}
