export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]

/** Three figures are enough for anything measured here. */
export const figure = (value) => Number(value.toPrecision(3))

/** Measures the contenders in turn, round after round, so that a busy moment weighs on all. Gives each one's median. */
export async function inTurn(contenders, rounds, measure) {
  const taken = contenders.map(() => [])
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) taken[index].push(await measure(contender))
  }
  return taken.map(median)
}

export function printTable(title, rows) {
  console.log(`\n${title}`)
  console.table(rows)
}

export function printVerdict(what, value, target, isMet) {
  console.log(`${isMet ? 'Met   ' : 'Missed'}  ${what}: ${figure(value)} (target: ${target})`)
}
