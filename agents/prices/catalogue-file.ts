import { readFileSync, statSync } from 'node:fs'
import * as z from 'zod'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { address } from '../domain/schema-fields.ts'
import { Web } from '../net/web.ts'
import { BUNDLED, Catalogue } from './catalogue.ts'
import { type Provider, providersSchema } from './catalogue-schema.ts'

const DOWNLOAD_MS = 60_000
const keptSchema = z.object({ date: z.iso.date(), providers: providersSchema })

/** The catalogue in force: the one that was last downloaded, unless the program came with a newer one. */
export class CatalogueFile {
  readonly #path: string
  #loaded: { stamp: string; catalogue: Promise<Catalogue> } | undefined

  constructor(path: string) {
    this.#path = path
  }

  /** Another process may have refreshed it, so the file's stamp is looked at each time. */
  current(): Promise<Catalogue> {
    const stats = statSync(this.#path, { throwIfNoEntry: false })
    const stamp = `${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`
    if (this.#loaded?.stamp !== stamp) this.#loaded = { stamp, catalogue: this.#load() }
    return this.#loaded.catalogue
  }

  /** Without an address, from the catalogue's publisher. */
  async download(from: string | undefined, today: string): Promise<void> {
    const url = from ?? (await import('@pydantic/genai-prices')).REMOTE_DATA_JSON_URL
    const providers = await fetchProviders(url).catch((error) => {
      throw new Refusal('bad-input', `The prices were not refreshed, and stay as they were. ${messageOf(error)}`)
    })
    const { default: writeFile } = await import('write-file-atomic')
    await writeFile(this.#path, JSON.stringify({ date: today, providers }))
  }

  async #load(): Promise<Catalogue> {
    try {
      const { date, providers } = keptSchema.parse(JSON.parse(readFileSync(this.#path, 'utf8')))
      if (date >= BUNDLED.date) return new Catalogue(date, providers)
    } catch {
      // Missing or damaged. Every receipt names the date of the edition that priced it.
    }
    return Catalogue.bundled()
  }
}

async function fetchProviders(url: string): Promise<Provider[]> {
  if (!address.safeParse(url).success) throw new Error('Give an http:// or https:// address, with no password in it.')
  const { status, body } = await new Web().json(new URL(url), { signal: AbortSignal.timeout(DOWNLOAD_MS) })
  if (status !== 200) throw new Error(`${url} answered with HTTP ${status}.`)
  if (body === undefined) throw new Error(`${url} did not send JSON.`)
  const { data, error } = providersSchema.safeParse(body)
  if (data) return data
  const [issue] = error.issues
  const place = issue?.path.length ? ` at ${issue.path.join('.')}` : ''
  throw new Error(`${url} is not a genai-prices catalogue: ${issue?.message}${place}.`)
}
