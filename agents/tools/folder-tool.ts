import { existsSync } from 'node:fs'
import { mkdir, readdir, readFile, stat } from 'node:fs/promises'
import { basename, dirname, resolve } from 'node:path'
import { lookup } from 'mime-types'
import writeFileAtomic from 'write-file-atomic'
import * as z from 'zod'
import type { JsonObject } from '../domain/a2a.ts'
import { filePart, MAX_FILE_BYTES } from '../domain/files.ts'
import { Refusal } from '../domain/refusal.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import type { ToolOf } from '../domain/tool-spec.ts'
import type { Files } from '../store/files.ts'
import type { Documents } from './documents.ts'
import { cautionAbout, Folder } from './folder.ts'
import {
  type Call,
  type Connector,
  failure,
  type Operation,
  type Outcome,
  offsetField,
  operation,
  pageOf,
  quoted,
} from './operation.ts'

const MAX_LISTED = 500
const MAX_SEARCHED = 10_000
const MAX_MATCHES = 100
const EXCERPT_CHARS = 240
const FAULTS: Record<string, string> = {
  ENOENT: 'does not exist. List the folder to see what does',
  ENOTDIR: 'is not a folder, or lies under a file',
  EEXIST: 'lies under a file',
  EISDIR: 'is a folder',
  ENAMETOOLONG: 'is too long a name',
}

const path = z.string().min(1).max(1000).describe('A path inside the folder, such as notes/plan.md')
const within = z.string().max(1000).optional().describe('A subfolder; omitted: the whole folder')
const inputs = {
  list: z.object({ path: within }),
  search: z.object({ text: z.string().min(1).max(200).describe('Exact words; case is ignored'), path: within }),
  read: z.object({ path, offset: offsetField }),
  write: z.object({ path, content: z.string().max(5_000_000).describe('The whole new text of the file') }),
}

export class FolderTool implements Connector {
  readonly #id: string
  readonly #folder: Folder
  readonly #loaded: LoadedTeam
  readonly #documents: Documents
  readonly #files: Files

  constructor(id: string, spec: ToolOf<'folder'>, loaded: LoadedTeam, documents: Documents, files: Files) {
    this.#id = id
    this.#folder = new Folder(resolve(dirname(loaded.path), spec.path))
    this.#loaded = loaded
    this.#documents = documents
    this.#files = files
  }

  async operations(): Promise<Operation[]> {
    const folder = `the folder "${this.#id}"`
    return [
      operation('list', `List the files in ${folder} and its subfolders.`, inputs.list),
      operation('search', `Find words in the names and the text of the files in ${folder}.`, inputs.search),
      operation('read', `Read a text, PDF, Word or image file in ${folder}.`, inputs.read),
      operation('write', `Create or replace a text file in ${folder}.`, inputs.write, true),
    ]
  }

  screen({ changes }: Operation, args: JsonObject): string | undefined {
    const real = this.#folder.locate(String(args.path ?? ''))
    if (!changes) return undefined
    if (/\.(pdf|docx?|xlsx?|pptx?|png|jpe?g|gif|webp|zip)$/i.test(real)) {
      throw new Refusal(
        'bad-input',
        'Only text can be written, which would not be a valid file of that kind. Use .md or .txt.',
      )
    }
    return cautionAbout(real, this.#loaded)
  }

  async call({ operation: { name }, args, signal }: Call): Promise<Outcome> {
    const given = String(args.path ?? '')
    const real = this.#folder.locate(given)
    try {
      if (name === 'write') return await this.#write(real, inputs.write.parse(args).content)
      if (name === 'read') return await this.#read(real, inputs.read.parse(args).offset, signal)
      if (name === 'search') return await this.#search(real, inputs.search.parse(args).text, signal)
      return await this.#list(real, signal)
    } catch (error) {
      throw this.#explain(error, given)
    }
  }

  async test(): Promise<string> {
    const { root } = this.#folder
    const { length } = await readdir(root).catch((error) => Promise.reject(this.#explain(error, root)))
    return `${root} can be read, and has ${length} item${length === 1 ? '' : 's'}.`
  }

  async #list(top: string, signal: AbortSignal): Promise<Outcome> {
    const lines: string[] = []
    const files: JsonObject[] = []
    let more: { text: string } | undefined
    for await (const { name, sizeBytes } of this.#folder.walk(top, signal)) {
      if (lines.length === MAX_LISTED) {
        more = { text: `There are more than these ${MAX_LISTED}. List a subfolder, or search.` }
        break
      }
      lines.push(sizeBytes === undefined ? `${name}/` : `${name} (${sizeBytes} bytes)`)
      if (sizeBytes !== undefined) files.push({ path: name, sizeBytes })
    }
    const listed = lines.length ? quoted(this.#id, lines.sort().join('\n')) : { text: 'The folder is empty.' }
    return { parts: more ? [listed, more] : [listed], data: { files, complete: !more } }
  }

  async #search(top: string, words: string, signal: AbortSignal): Promise<Outcome> {
    // A line may break between any two words, above all in a PDF.
    const escaped = words.trim().replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    if (!escaped) throw new Refusal('bad-input', 'Give some words to look for.')
    const pattern = new RegExp(escaped.normalize().replace(/\s+/g, '\\s+'), 'giu')
    const matches: { path: string; excerpt: string }[] = []
    const notices: string[] = []
    const isFile = (await stat(top)).isFile()
    const entries = isFile
      ? [{ name: this.#folder.nameOf(top), real: top, sizeBytes: 0 }]
      : this.#folder.walk(top, signal)
    let searched = 0
    for await (const { name, real, sizeBytes } of entries) {
      if (sizeBytes === undefined) continue
      if (name.normalize().search(pattern) >= 0) matches.push({ path: name, excerpt: '(in its name)' })
      const read = await this.#open(real, signal).catch(() => {
        signal.throwIfAborted()
        if (notices.length < 20) notices.push(`${name} could not be read, and was not searched.`)
      })
      const text = read?.text?.normalize() ?? ''
      for (let found = pattern.exec(text); found && matches.length < MAX_MATCHES; found = pattern.exec(text)) {
        const start = Math.max(0, found.index - EXCERPT_CHARS / 3)
        matches.push({
          path: name,
          excerpt: text
            .slice(start, start + EXCERPT_CHARS)
            .replace(/\s+/g, ' ')
            .toWellFormed(),
        })
        pattern.lastIndex = Math.max(pattern.lastIndex, start + EXCERPT_CHARS - words.length)
      }
      if (matches.length < MAX_MATCHES && ++searched < MAX_SEARCHED) continue
      notices.push('The search stopped at its limit. Use rarer words, or a subfolder.')
      break
    }
    const lines = matches.map(({ path, excerpt }) => `${path}: ${excerpt}`)
    const text = [...(lines.length ? lines : ['Nothing was found.']), ...notices].join('\n')
    return { parts: [quoted(this.#id, text)], data: { matches, complete: notices.length === 0 } }
  }

  async #read(real: string, offset: number | undefined, signal: AbortSignal): Promise<Outcome> {
    const { text, bytes, mediaType } = await this.#open(real, signal)
    const from = `${this.#id}/${this.#folder.nameOf(real)}`
    if (text !== undefined) return { parts: pageOf(from, text, offset) }
    if (!mediaType.startsWith('image/')) throw failure(`${from} is not a text, PDF, Word (.docx) or image file.`)
    const part = filePart(this.#files.add(bytes, basename(real), mediaType))
    return { parts: [{ ...part, metadata: { ...part.metadata, from } }] }
  }

  async #open(real: string, signal: AbortSignal) {
    const name = this.#folder.nameOf(real)
    const stats = await stat(real)
    if (!stats.isFile()) throw new Refusal('bad-input', `"${name}" is not a file. List it to see what is in it.`)
    if (stats.size > MAX_FILE_BYTES)
      throw failure(`${name} is over ${MAX_FILE_BYTES / 2 ** 20} MB, the limit for a file.`)
    const bytes = await readFile(real, { signal })
    // HTML is read as it is written, since the agent may write it back.
    const mediaType = (lookup(real) || '').replace(/.*html.*/, 'text/plain')
    return { bytes, mediaType, text: (await this.#documents.read({ name, mediaType, bytes }, signal))?.text }
  }

  async #write(real: string, content: string): Promise<Outcome> {
    const before = await stat(real).catch(() => undefined)
    if (real === this.#folder.root || before?.isFile() === false)
      throw new Refusal('bad-input', 'Give the path of a file.')
    await mkdir(dirname(real), { recursive: true })
    await writeFileAtomic(real, content)
    const data = { path: this.#folder.nameOf(real), sizeBytes: Buffer.byteLength(content) }
    return { parts: [{ text: `${before ? 'Replaced' : 'Created'} ${data.path} (${data.sizeBytes} bytes).` }], data }
  }

  #explain(error: unknown, given: string): unknown {
    const { syscall, code } = Object(error)
    const { root } = this.#folder
    if (!syscall) return error
    if (code === 'ENOENT' && !existsSync(root))
      return failure(`There is no folder ${root}. Create it, or correct the tool's path.`)
    return FAULTS[code]
      ? new Refusal('bad-input', `"${given}" ${FAULTS[code]}.`)
      : failure(`The system refused "${given}" (${code}).`)
  }
}
