import { edgeKey } from '../../agents/domain/run-view.ts'
import { agentName, type Connection, edgeOf, type TeamDoc, type ThenEdge } from '../../agents/domain/team.ts'
import type { EdgeRef } from '../shell/selection.ts'
import { agentOf, changeAgent, EDGE_LISTS } from './agent-edits.ts'
import { unlessEmpty, withFields } from './fields.ts'

export type EdgeDoc = Connection & ThenEdge

export const VIAS = ['connection', 'then'] as const

export function keyOf({ via, from, to }: EdgeRef): string {
  return edgeKey(via, from, to)
}

export function describeEdge(doc: TeamDoc, { via, from, to }: EdgeRef): string {
  const name = (id: string) => agentName(id, agentOf(doc, id))
  return `${name(from)} ${via === 'then' ? 'then' : 'delegates to'} ${name(to)}`
}

export function listOf(doc: TeamDoc | null, { via, from }: Omit<EdgeRef, 'to'>): (string | EdgeDoc)[] {
  return agentOf(doc, from)?.[EDGE_LISTS[via]] ?? []
}

function withList(doc: TeamDoc, { via, from }: EdgeRef, list: (string | EdgeDoc)[]): TeamDoc {
  return changeAgent(doc, from, { [EDGE_LISTS[via]]: unlessEmpty(list) })
}

/** Every edge between two agents that exist, once. */
export function edgesOf(doc: TeamDoc): EdgeRef[] {
  return Object.keys(doc.agents ?? {}).flatMap((from) =>
    VIAS.flatMap((via) =>
      [...new Set(listOf(doc, { via, from }).map((edge) => edgeOf(edge).to))]
        .filter((to) => agentOf(doc, to))
        .map((to) => ({ via, from, to })),
    ),
  )
}

/** The edge as the file spells it. */
export function findEdge(doc: TeamDoc | null, ref: EdgeRef): string | EdgeDoc | undefined {
  return listOf(doc, ref).find((edge) => edgeOf(edge).to === ref.to)
}

export function pausesOn(doc: TeamDoc | null, ref: EdgeRef): boolean {
  const spelt = findEdge(doc, ref)
  return typeof spelt === 'object' && spelt.pause === true
}

/** Why this edge cannot be added, if it cannot. */
export function edgeRefusal(doc: TeamDoc, ref: EdgeRef): string | undefined {
  const name = (id: string) => agentName(id, agentOf(doc, id))
  const [from, to] = [name(ref.from), name(ref.to)]
  if (ref.from === ref.to) return `${from} cannot hand work to itself. Lead the edge to another agent.`
  if (findEdge(doc, ref) !== undefined) {
    return ref.via === 'then' ? `${to} already runs after ${from}.` : `${from} can already delegate to ${to}.`
  }
  if (ref.via !== 'then') {
    const { url, page } = agentOf(doc, ref.from) ?? {}
    if (!url && !page) return undefined
    return `${from} is ${url ? 'remote' : 'a web page'}, and chooses its own helpers. Use a “then” edge to pass its output on.`
  }
  // A Set's iterator also visits what is added on the way.
  const reached = new Set([ref.to])
  for (const id of reached) for (const edge of listOf(doc, { via: 'then', from: id })) reached.add(edgeOf(edge).to)
  if (!reached.has(ref.from)) return undefined
  return `${from} already runs after ${to}, so this would be a loop that never ends. Remove one of its “then” edges first.`
}

export function addEdge(doc: TeamDoc, ref: EdgeRef): TeamDoc {
  return withList(doc, ref, [...listOf(doc, ref), ref.to])
}

export function removeEdge(doc: TeamDoc, ref: EdgeRef): TeamDoc {
  return withList(
    doc,
    ref,
    listOf(doc, ref).filter((edge) => edgeOf(edge).to !== ref.to),
  )
}

/** An edge that is left with only its target goes back to the short spelling. */
export function changeEdge(doc: TeamDoc, ref: EdgeRef, fields: Partial<EdgeDoc>): TeamDoc {
  const list = listOf(doc, ref)
  const index = list.findIndex((edge) => edgeOf(edge).to === ref.to)
  const spelt = list[index]
  if (spelt === undefined) return doc
  const before: EdgeDoc = edgeOf(spelt)
  const after = withFields(before, fields)
  return after === before ? doc : withList(doc, ref, list.with(index, Object.keys(after).length > 1 ? after : after.to))
}

type Scalar = NonNullable<ThenEdge['when']>['equals']

/** `true`, `false`, `null` and numbers are themselves, quotes make text of them, and all else is text. */
export function parseScalar(text: string): Scalar {
  try {
    const value: Scalar | object = JSON.parse(text)
    return typeof value === 'object' && value !== null ? text : value
  } catch {
    return text
  }
}

export function formatScalar(value: Scalar): string {
  return typeof value === 'string' && parseScalar(value) === value ? value : JSON.stringify(value)
}

/** What the edge says beside its target. Empty for a plain one. */
export function edgeNote({ use, each, when }: EdgeDoc): string {
  return [use, each && `each ${each}`, when && `if ${when.field} = ${formatScalar(when.equals)}`]
    .filter(Boolean)
    .join(', ')
}
