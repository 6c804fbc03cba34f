import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { LISTINGS, type Listing, type ListingStatus, listingOf, type Progress } from '../domain/builtin.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { isBusy } from '../store/storage-fault.ts'
import { fetchFile, sizeOf } from './fetch-file.ts'
import { findOnHub } from './hub.ts'

interface Transfer {
  stop: AbortController
  progress: Progress
  done: Promise<void>
}

/** The downloaded models. A file has its final name only once it is whole and verified. */
export class Downloads {
  readonly #dir: string
  readonly #hub: string
  readonly #transfers = new Map<string, Transfer>()
  readonly #failures = new Map<string, string>()

  constructor(dir: string, hub: string) {
    this.#dir = dir
    this.#hub = hub
  }

  pathOf(id: string): string {
    return join(this.#dir, id, listingOf(id).file)
  }

  list(): ListingStatus[] {
    return LISTINGS.map(({ id }) => this.status(id))
  }

  status(id: string): ListingStatus {
    const listing = listingOf(id)
    const progress = this.#transfers.get(id)?.progress
    if (progress) return { ...listing, ...progress }
    const totalBytes = sizeOf(this.pathOf(id))
    if (totalBytes > 0) return { ...listing, state: 'ready', haveBytes: totalBytes, totalBytes }
    const haveBytes = Math.max(0, ...this.#parts(id).map(sizeOf))
    return { ...listing, state: haveBytes > 0 ? 'partial' : 'absent', haveBytes, failure: this.#failures.get(id) }
  }

  /** Asks the hub. */
  async sizeBytes(id: string): Promise<number> {
    return (await findOnHub(this.#hub, listingOf(id))).sizeBytes
  }

  /** Starts or resumes the download, or joins the one under way. A cancel ends it early, without an error. */
  async download(id: string): Promise<void> {
    const listing = listingOf(id)
    const running = this.#transfers.get(id)
    if (running) return running.done
    const { haveBytes } = this.status(id)
    const stop = new AbortController()
    const progress: Progress = { state: 'downloading', haveBytes }
    this.#failures.delete(id)
    const done = this.#alone(id, () => this.#fetch(listing, stop.signal, progress))
      .catch((error) => {
        if (stop.signal.aborted) return
        const refusal =
          error instanceof Refusal ? error : new Refusal('storage', `Cannot save the model: ${messageOf(error)}`)
        this.#failures.set(id, refusal.message)
        throw refusal
      })
      .finally(() => this.#transfers.delete(id))
    this.#transfers.set(id, { stop, progress, done })
    return done
  }

  /** Keeps what has arrived. */
  async cancel(id: string): Promise<void> {
    const transfer = this.#transfers.get(id)
    transfer?.stop.abort()
    await Promise.allSettled([transfer?.done])
  }

  async remove(id: string): Promise<void> {
    const dir = join(this.#dir, listingOf(id).id)
    await this.cancel(id)
    await this.#alone(id, async () => rmSync(dir, { recursive: true, force: true }))
    this.#failures.delete(id)
  }

  async close(): Promise<void> {
    await Promise.all([...this.#transfers.keys()].map((id) => this.cancel(id)))
  }

  async #fetch(listing: Listing, signal: AbortSignal, progress: Progress): Promise<void> {
    const { id } = listing
    if (sizeOf(this.pathOf(id)) > 0) return
    const source = await findOnHub(this.#hub, listing, signal)
    // Named by its checksum, so that two versions of a file are never joined.
    const part = join(this.#dir, id, `${source.sha256}.part`)
    mkdirSync(join(this.#dir, id), { recursive: true })
    for (const stale of this.#parts(id)) if (stale !== part) rmSync(stale)
    Object.assign(progress, { haveBytes: sizeOf(part), totalBytes: source.sizeBytes })
    await fetchFile(source, part, { signal, onProgress: (next) => Object.assign(progress, next) })
    renameSync(part, this.pathOf(id))
  }

  #parts(id: string): string[] {
    const dir = join(this.#dir, id)
    const names = existsSync(dir) ? readdirSync(dir) : []
    return names.filter((name) => name.endsWith('.part')).map((name) => join(dir, name))
  }

  /** Holds a lock that the operating system releases if this process dies. */
  async #alone(id: string, work: () => Promise<void>): Promise<void> {
    mkdirSync(this.#dir, { recursive: true })
    const lock = new Database(join(this.#dir, `${id}.lock`), { timeout: 0 })
    try {
      lock.exec('pragma journal_mode = memory; begin exclusive')
      await work()
    } catch (error) {
      if (!isBusy(error)) throw error
      throw new Refusal('conflict', `Another Switchboard is downloading ${id}. Let it finish, or stop it there.`)
    } finally {
      lock.close()
    }
  }
}
