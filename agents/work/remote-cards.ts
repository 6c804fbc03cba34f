import type { CardReport } from '../domain/remote.ts'
import { clip } from '../remote/foreign-json.ts'
import type { Remotes } from '../remote/remotes.ts'
import type { Activation } from '../tasks/activation.ts'
import { quote } from './prompt.ts'

const SKILLS_SHOWN = 20

export type RemoteCards = ReadonlyMap<string, CardReport | undefined>

/** The cards of those of `ids` that are remote. One that does not come quickly is undefined. */
export async function remoteCards(activation: Activation, remotes: Remotes, ids: string[]): Promise<RemoteCards> {
  const remote = ids.filter((id) => activation.agentOf(id).url)
  if (remote.length === 0) return new Map()
  const glance = async (id: string) => [id, await remotes.glance(activation.agentOf(id))] as const
  return new Map(await activation.attempt(() => Promise.all(remote.map(glance))))
}

/** What a card says of its agent, for a model: short, and marked as the other side's text. */
export function quoteCard(id: string, { description, skills }: CardReport): string {
  const lines = skills.slice(0, SKILLS_SHOWN).map(({ name, description }) => clip(`- ${name}: ${description}`, 200))
  // Some providers refuse a tool whose description is longer than 1,024 characters.
  return quote(`the card of ${id}`, clip([clip(description, 300), ...lines].join('\n').trim(), 700))
}
