/** The work that every contender does: a manager asks two workers in turn, and then answers. */
export const WORKERS = ['researcher', 'writer']
export const CALLS_A_RUN = 5
export const CHUNKS_AN_ANSWER = 50
export const PROMPT = 'Write a short post about telephone exchanges.'
export const MODEL = 'bench-model'

export const instructionsOf = (agent) => `You are the ${agent}.`
export const chunksOf = (agent) => Array.from({ length: CHUNKS_AN_ANSWER }, (_, n) => `${agent}-${n} `)
export const ANSWER = chunksOf('manager').join('')

/** Does `total` jobs, `atOnce` at a time. Returns the seconds that they took. */
export async function timeJobs(total, atOnce, job) {
  let started = 0
  const lane = async (_, index) => {
    while (started++ < total) await job(index)
  }
  const start = performance.now()
  await Promise.all(Array.from({ length: atOnce }, lane))
  return (performance.now() - start) / 1000
}

export function expectSame(got, wanted, what) {
  if (got !== wanted)
    throw new Error(`${what} differs. Wanted ${String(wanted).slice(0, 80)}, got ${String(got).slice(0, 300)}`)
}
