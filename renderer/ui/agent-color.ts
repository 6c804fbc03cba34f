import { create } from 'zustand'

const COLORS = 8
/** Chosen so that the agents of the palette all differ. */
const MODULUS = 54741

function favourite(id: string): number {
  let hash = 0
  for (const letter of id) hash = (hash * 31 + letter.charCodeAt(0)) % MODULUS
  return hash % COLORS
}

/** Each agent gets its id's colour, or the next free one. None repeats until all are in use. */
export function shareColors(ids: string[]): Map<string, number> {
  const taken = new Set<number>()
  return new Map(
    ids.map((id) => {
      if (taken.size === COLORS) taken.clear()
      let color = favourite(id)
      while (taken.has(color)) color = (color + 1) % COLORS
      taken.add(color)
      return [id, color]
    }),
  )
}

const useColors = create(() => ({ byId: new Map<string, number>() }))

export function colorTeam(ids: string[]): void {
  useColors.setState({ byId: shareColors(ids) })
}

/** A CSS colour, the same in every panel. */
export function agentColor(id: string): string {
  return `var(--agent-${useColors.getState().byId.get(id) ?? favourite(id)})`
}

export function useAgentColor(id: string): string {
  return useColors(() => agentColor(id))
}
