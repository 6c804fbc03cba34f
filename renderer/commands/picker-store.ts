import { create } from 'zustand'
import type { EdgeRef } from '../shell/selection.ts'

/** What the command palette offers: everything, only things to add, or the agents that an edge can lead to. */
export type Picking = { kind: 'anything' } | { kind: 'addition' } | ({ kind: 'edge' } & Omit<EdgeRef, 'to'>)

export const usePicking = create<{ picking: Picking | null }>(() => ({ picking: null }))

export function pick(picking: Picking | null): void {
  usePicking.setState({ picking })
}
