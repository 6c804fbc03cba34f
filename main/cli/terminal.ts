export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3 } as const

const PROGRESS_EVERY_MS = { terminal: 200, log: 10_000 }

/** Others' text must not steer the terminal: control characters, other than tab and newline, are dropped. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, '')
}

export function oneLine(text: string, length: number): string {
  const flat = printable(text.slice(0, length * 4))
    .replace(/\s+/g, ' ')
    .trim()
  return flat.length > length ? `${flat.slice(0, length - 1)}…` : flat
}

export const localMinute = (at: number) => new Date(at).toLocaleString('sv').slice(0, 16)

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`)
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`)
}

export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`)
}

/** Shows how a job goes for as long as it lasts: on one line of a terminal, and in a log now and then if `inLogs`. */
export async function withProgress<Result>(job: Promise<Result>, describe: () => string, { inLogs = false } = {}) {
  const { isTTY } = process.stderr
  if (!isTTY && !inLogs) return job
  const rewrite = (text: string) => process.stderr.write(`\r\x1b[K${text}`)
  const timer = setInterval(() => (isTTY ? rewrite : tell)(describe()), PROGRESS_EVERY_MS[isTTY ? 'terminal' : 'log'])
  return job.finally(() => {
    clearInterval(timer)
    if (isTTY) rewrite('')
  })
}

/** The first `textColumns` are aligned left and the rest, which hold figures, right. */
export function table(rows: string[][], textColumns = 1): string {
  const widths: number[] = []
  for (const row of rows) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length)
  const pad = (cell: string, i: number) =>
    i < textColumns ? cell.padEnd(widths[i] ?? 0) : cell.padStart(widths[i] ?? 0)
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n')
}
