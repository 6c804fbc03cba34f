import { create } from 'zustand'
import type { Basis } from '../../agents/domain/cost.ts'

interface Tint {
  /** Each agent's own cost, by id; null while the canvas is not tinted. */
  costs: Record<string, number> | null
  /** The weakest among them, which every share then has. */
  basis: Basis
  totalNano: number
  highestNano: number
}

export const useTint = create<Tint>(() => ({ costs: null, basis: 'reported', totalNano: 0, highestNano: 0 }))

/** Shades each node by its share of these costs, in nano-dollars. Null clears the shading. */
export function setTint(costs: Record<string, number> | null, basis: Basis = 'reported'): void {
  const amounts = Object.values(costs ?? {}).map((nano) => Math.max(0, nano))
  useTint.setState({
    costs,
    basis,
    totalNano: amounts.reduce((sum, nano) => sum + nano, 0),
    highestNano: Math.max(0, ...amounts),
  })
}
