import { readdir, stat } from 'node:fs/promises'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { Refusal } from '../domain/refusal.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import { isInside, realPath } from '../teams/real-path.ts'
import { skillFiles } from '../teams/skill-files.ts'

/** Hidden files hold keys and hooks (.env, .git), and the database holds what the user has agreed to. */
const UNSEEN = /^(\.|switchboard\.db)/i
const CODE = /(\.([cm]?[jt]sx?|py|rb|php|sh|bat|cmd|ps1|node|wasm)|[\\/]package\.json)$|[\\/]node_modules[\\/]/

export interface Entry {
  /** From the folder's top, with forward slashes. */
  name: string
  real: string
  /** Undefined for a folder. */
  sizeBytes: number | undefined
}

/** A folder that no path or link leads out of. */
export class Folder {
  readonly root: string

  constructor(path: string) {
    this.root = realPath(path)
  }

  /** Where a path really leads. It need not exist. */
  locate(path: string): string {
    if (/\p{Cc}/u.test(path)) throw new Refusal('bad-input', 'A path cannot hold control characters.')
    const real = realPath(resolve(this.root, path === '/' ? '.' : path.replaceAll('\\', '/')))
    if (!isInside(this.root, real)) {
      throw new Refusal('forbidden', `"${path}" leads out of the folder. Give a path inside it, such as "notes.md".`)
    }
    // There "a.js::$DATA" is another name for a.js, and would pass every check that goes by the name.
    if (process.platform === 'win32' && this.nameOf(real).includes(':')) {
      throw new Refusal('bad-input', 'A name cannot hold a colon on Windows.')
    }
    if (!this.#isSeen(real)) throw new Refusal('forbidden', `"${path}" is hidden, and agents cannot use hidden files.`)
    return real
  }

  nameOf(path: string): string {
    return relative(this.root, path).replaceAll(sep, '/')
  }

  /** Everything under a folder, level by level. Links to folders are listed but not entered, so it cannot loop. */
  async *walk(top: string, signal: AbortSignal): AsyncGenerator<Entry> {
    const dirs = [top]
    for (const dir of dirs) {
      const found = await readdir(dir, { withFileTypes: true }).catch((error) => {
        if (dir === top) throw error
        return []
      })
      for (const entry of found.sort((a, b) => (a.name < b.name ? -1 : 1))) {
        signal.throwIfAborted()
        const path = join(dir, entry.name)
        const real = entry.isSymbolicLink() ? realPath(path) : path
        if (UNSEEN.test(entry.name) || !isInside(this.root, real) || !this.#isSeen(real)) continue
        const stats = await stat(real).catch(() => undefined)
        if (!stats?.isFile() && !stats?.isDirectory()) continue
        if (entry.isDirectory() && entry.name !== 'node_modules') dirs.push(path)
        yield { name: this.nameOf(path), real, sizeBytes: stats.isFile() ? stats.size : undefined }
      }
    }
  }

  #isSeen(real: string): boolean {
    return !relative(this.root, real)
      .split(sep)
      .some((name) => UNSEEN.test(name))
  }
}

/** Why writing this file would change what the team may do, if it would. */
export function cautionAbout(real: string, { path, team }: LoadedTeam): string | undefined {
  // Many file systems ignore case, and a file that does not exist yet has no true spelling.
  const target = real.toLowerCase()
  const isTarget = (...route: string[]) => realPath(resolve(dirname(path), ...route)).toLowerCase() === target
  if (isTarget(path)) return "This rewrites the team's own file."
  const code = [
    ...skillFiles(team).flatMap(({ kind, file }) => (kind === 'module' ? [[file]] : [])),
    ...Object.values(team.tools).flatMap((tool) =>
      tool.kind === 'mcp' && tool.command
        ? [tool.command, ...(tool.args ?? [])].map((word) => [tool.cwd ?? '.', word.replace(/^-[\w-]+=/, '')])
        : [],
    ),
    ...Object.values(team.agents).flatMap(({ page }) => (page ? [[page]] : [])),
  ]
  if (code.some((route) => isTarget(...route))) return 'This rewrites code that the team runs.'
  // What that code imports cannot be known without running it.
  return code.length > 0 && CODE.test(target) ? 'This writes code that the team may load.' : undefined
}
