import { addressOf, type Dialect, type DirectoryEntry } from '../../agents/domain/remote.ts'
import { type AgentDoc, slug, teamSchema } from '../../agents/domain/team.ts'

const AGENT = teamSchema.shape.agents.unwrap().valueType
const NAME_CHARS = 80
const DESCRIPTION_CHARS = 500

export function dialectName(dialect: Dialect): string {
  return dialect === 'early' ? 'early A2A' : `A2A ${dialect}`
}

/** The dialect that the file insists on. YAML may have made a number of it. */
export function dialectOf(agent: AgentDoc): Dialect | undefined {
  return AGENT.shape.dialect.safeParse(agent.dialect).data
}

/** An address as people paste it, made whole. Undefined if a team file could not hold it. */
export function readAddress(text: string): string | undefined {
  const typed = text.trim()
  const scheme = /^(localhost|127\.[\d.]+|\[::1\])([:/]|$)/i.test(typed) ? 'http' : 'https'
  return AGENT.shape.url.safeParse(typed.includes('://') ? typed : `${scheme}://${typed}`).data
}

/** A card's name and description, cut to a size that a palette and a team file can carry. */
export function wordsOf({ name, description }: { name: string; description: string }, url: string) {
  return {
    name: name.replace(/\s+/g, ' ').trim().slice(0, NAME_CHARS) || new URL(url).host,
    description: description.slice(0, DESCRIPTION_CHARS),
  }
}

/** The dialect stays out of the file, so that the agent follows its card when the other side upgrades. */
export function remoteAgent(entry: DirectoryEntry): { id: string; agent: AgentDoc } {
  const { url, endpoint } = entry
  const { name, description } = wordsOf(entry, url)
  const wanted = slug(
    slug(name)
      .replace(/[^a-z\d]/g, ' ')
      .slice(0, 40),
  )
  const id = teamSchema.shape.agents.unwrap().keyType.safeParse(wanted).data ?? 'remote'
  return { id, agent: { name, ...(description && { description }), url, ...(endpoint && { endpoint }) } }
}

/** The address whose origin a token is kept for: where the calls go. */
export function tokenAddress(url: string, endpoint: string | undefined): string {
  return addressOf(endpoint ?? url)?.href ?? url
}
