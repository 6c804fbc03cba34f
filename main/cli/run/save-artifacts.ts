import { accessSync, constants, mkdirSync, writeFileSync } from 'node:fs'
import { extname, join, resolve } from 'node:path'
import { type FileRef, isStored } from '../../../agents/domain/files.ts'
import { messageOf, Refusal } from '../../../agents/domain/refusal.ts'
import type { ArtifactView } from '../../../agents/domain/run-view.ts'
import type { Files } from '../../../agents/store/files.ts'

/** At up to four bytes each, with an ending and a number, they stay within any file system's 255. */
const MAX_STEM_CHARS = 55

export interface Saved {
  paths: string[]
  /** Where each file part went, by `fileKey`. */
  files: Map<string, string>
}

export const fileKey = ({ url, name }: FileRef) => `${url}/${name}`

export function prepareFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true })
    accessSync(path, constants.W_OK)
    return resolve(path)
  } catch (error) {
    throw new Refusal('bad-input', `Cannot save to ${path}: ${messageOf(error)}.`)
  }
}

/** Writes each artifact's text, data and stored files straight into `dir`. A name that is taken gets a number. */
export function saveArtifacts(dir: string, artifacts: ArtifactView[], store: Files): Saved {
  const saved: Saved = { paths: [], files: new Map() }
  const tries = new Map<string, number>()

  function write(name: string, contents: string | Buffer): string {
    const [stem, ending] = safeName(name)
    for (;;) {
      const count = (tries.get(stem + ending) ?? 0) + 1
      tries.set(stem + ending, count)
      const path = join(dir, `${stem}${count > 1 ? `-${count}` : ''}${ending}`)
      try {
        // `wx` refuses a link as it does a file, so none is followed.
        writeFileSync(path, contents, { flag: 'wx' })
        saved.paths.push(path)
        return path
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST')
          throw new Refusal('storage', `Cannot save ${path}: ${messageOf(error)}. Resume the run with another --save.`)
      }
    }
  }

  for (const { name: given, text, data, files = [] } of artifacts) {
    const name = given || 'answer'
    if (text) write(/\.[a-z]\w{0,9}$/i.test(name) ? name : `${name}.md`, text.endsWith('\n') ? text : `${text}\n`)
    if (data !== undefined) write(`${name.replace(/\.json$/i, '')}.json`, `${JSON.stringify(data, null, 2)}\n`)
    for (const file of files)
      if (isStored(file.url)) saved.files.set(fileKey(file), write(file.name, store.read(file.url)))
  }
  return saved
}

/** An agent chooses the name, so it becomes one plain name on every system: no folder, hidden file, option or device. */
export function safeName(name: string): [stem: string, ending: string] {
  const plain = (name.split(/[\\/]/).findLast(Boolean) ?? '')
    .toWellFormed()
    .replace(/[\p{Cc}\p{Cf}<>:"|?*]/gu, '_')
    .replace(/^[\s.-]+/, '')
  const ending = /^\.\w{1,10}$/.test(extname(plain)) ? extname(plain) : ''
  const start = [...plain.slice(0, plain.length - ending.length)].slice(0, MAX_STEM_CHARS).join('')
  const stem = start.replace(/[\s.]+$/, '') || 'file'
  return [/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(stem) ? `_${stem}` : stem, ending]
}
