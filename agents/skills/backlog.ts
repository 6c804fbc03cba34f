const SLICE_MS = 4

/** Does jobs in order: at once while they are few, and in slices with a turn for others between when they flood in. */
export class Backlog {
  #jobs: (() => void)[] = []
  #done = 0
  #sliceEndsAt: number | undefined

  add(job: () => void): void {
    this.#jobs.push(job)
    this.#work()
  }

  #work(): void {
    if (this.#jobs.length === 0) return
    if (this.#sliceEndsAt === undefined) {
      this.#sliceEndsAt = performance.now() + SLICE_MS
      setImmediate(() => {
        this.#sliceEndsAt = undefined
        this.#work()
      })
    }
    while (this.#done < this.#jobs.length && performance.now() < this.#sliceEndsAt) this.#jobs[this.#done++]?.()
    // Dropping them one by one would move all the rest each time.
    if (this.#done * 2 < this.#jobs.length) return
    this.#jobs = this.#jobs.slice(this.#done)
    this.#done = 0
  }
}
