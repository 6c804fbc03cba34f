import { createCipheriv, hash } from 'node:crypto'

const seed = process.env.SEED ?? 'wide'
const WORDS = 'harbour ledger Zoë copper 東京 lantern naïve freight meadow signal €40 orchard quartz tide'.split(' ')

/** The same for the same seed. They do not compress. */
export function randomBytes(count) {
  const key = hash('md5', seed, 'buffer')
  return createCipheriv('aes-128-ctr', key, key).update(Buffer.alloc(count))
}

const randomInts = (count) => [...new Uint32Array(Uint8Array.from(randomBytes(4 * count)).buffer)]

/** Of varied length, and no two alike. */
export function phrases(count) {
  const bytes = randomBytes(count + 32)
  return Array.from({ length: count }, (_, n) => {
    const picks = [...bytes.subarray(n, n + 2 + (bytes[n] % 23))]
    return `${picks.map((pick) => WORDS[(pick + n) % WORDS.length]).join(' ')} ${n}`
  })
}

/** As a spreadsheet saves it, with the sum that a query of it must find. */
export function invoices(count) {
  const cents = randomInts(count).map((pick) => pick % 10_000_000)
  const rows = phrases(count).map((note, n) => {
    const amount = (cents[n] / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD' })
    const due = `${(cents[n] % 28) + 1}/${(n % 12) + 1}/2026`
    return `INV-${n},${WORDS[n % WORDS.length]},"${amount}",${due},"${note}, ""net"""`
  })
  const csv = `\uFEFFInvoice,Customer,Amount,Due Date,Note\r\n${rows.join('\r\n')}\r\n`
  return { csv, totalCents: cents.reduce((sum, each) => sum + each) }
}

/** A team file as a person writes it: a tree of agents with some more edges across it, comments, and no positions. */
export function teamText(count) {
  const picks = randomInts(count)
  const agents = phrases(count).map((words, n) => {
    const below = [3 * n + 1, 3 * n + 2, 3 * n + 3, 3 * n + 4 + (picks[n] % 9)].filter((to) => to < count)
    return `  # Agent ${n}: ${words}
  a${n}:
    model: none # for now
    instructions: |
      ${words}
      Keep it short.
    skills:
      - { id: note, patterns: ["note ${n} {text}"], reply: "${n} noted {{text}}" }
    connections: [${below.map((to) => `{ to: a${to}, use: Part ${to} }`).join(', ')}]
`
  })
  return `# A wide team\nswitchboard: 1\nname: Wide\nagents:\n${agents.join('\n')}`
}
