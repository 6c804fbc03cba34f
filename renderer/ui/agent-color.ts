const COLORS = 8
/** Chosen so that the agents of the palette and of each sample team all differ. */
const MODULUS = 54741

/** A CSS colour that depends on the id alone, so that it is the same in every panel and in past runs. */
export function agentColor(id: string): string {
  let hash = 0
  for (const letter of id) hash = (hash * 31 + letter.charCodeAt(0)) % MODULUS
  return `var(--agent-${hash % COLORS})`
}
