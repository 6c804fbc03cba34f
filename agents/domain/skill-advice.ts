import type { JsonObject } from './a2a.ts'
import { claimSkill, type Pattern, parsePattern } from './skill-match.ts'
import { type AgentDoc, agentName, edgeOf, type SkillDoc, type TeamDoc } from './team.ts'

type Agents = Pick<TeamDoc, 'agents'>

/** What an agent's skills make of a message. It is `ambiguous` where one skill could split it in several ways. */
export type Trial =
  | { kind: 'claimed'; agent: string; skill: string; input: JsonObject }
  | { kind: 'several' | 'ambiguous'; skills: string[] }
  | { kind: 'unmatched' }

export interface Advice {
  kind: 'greedy' | 'overlap'
  message: string
  /** For an overlap, a message that fits both patterns. */
  example?: string
}

interface Offer {
  agent: string
  skill: SkillDoc
}

const ANYTHING: SkillDoc = { id: 'anything', patterns: ['{text}'] }
const COMMON_WORDS = new Set(
  `a about an and are at by can could do does for from give how i in is it me my of on or please s show tell that the
  this to was we what when where which who why with would you`.split(/\s+/),
)

/** Follows the engine's order: the agent's own skills, then, if it has no model, those of its connections. */
export function tryMessage(team: Agents, id: string, text: string): Trial {
  const own = tryOffers(offersOf(team, [id]), text)
  if (own.kind === 'claimed' || !routes(agentIn(team, id))) return own
  const trials = targetsOf(team, id).map((to) => tryOffers(offersOf(team, behind(team, [to], id)), text))
  const claims = trials.filter((trial) => trial.kind === 'claimed')
  if (claims.length > 1) return { kind: 'several', skills: claims.map(({ skill }) => skill) }
  return claims[0] ?? [own, ...trials].find(({ kind }) => kind !== 'unmatched') ?? own
}

/** Warnings for each of an agent's skills, in their order. */
export function adviseSkills(team: Agents, id: string): Advice[][] {
  const agent = agentIn(team, id)
  const name = (other: string) => agentName(other, agentIn(team, other))
  const own = offersOf(team, [id])
  if (own.length === 0) return []
  const rivals = new Map<string, string>()
  for (const [manager, doc] of Object.entries(team.agents ?? {})) {
    const reach = routes(doc) ? behind(team, targetsOf(team, manager), manager) : []
    if (reach.includes(id)) for (const other of reach) if (other !== id) rivals.set(other, manager)
  }
  const offers = [...own, ...offersOf(team, [...rivals.keys()])]
  // Where nothing else could take a message, a pattern that takes them all is just what is wanted.
  const hasFallback = agent?.model !== 'none' || targetsOf(team, id).length > 0
  return own.map((offer) => [
    ...(hasFallback ? (offer.skill.patterns ?? []).flatMap(greedOf) : []),
    ...offers.flatMap((other): Advice | [] => {
      const example = other === offer ? undefined : sharedMessage(offer.skill, other.skill)
      if (example === undefined) return []
      const manager = rivals.get(other.agent)
      const message = manager
        ? `“${example}” also fits “${other.skill.id}” of ${name(other.agent)}, so ${name(manager)}, which has no model, rejects it.`
        : `“${example}” also fits “${other.skill.id}”, so neither skill takes it.`
      return { kind: 'overlap', message: `${message} Give one of them a word that the other lacks.`, example }
    }),
  ])
}

function agentIn({ agents = {} }: Agents, id: string): AgentDoc | undefined {
  return Object.hasOwn(agents, id) ? agents[id] : undefined
}

function routes(agent?: AgentDoc): boolean {
  return agent?.model === 'none' && !agent.url
}

function targetsOf(team: Agents, id: string): string[] {
  return (agentIn(team, id)?.connections ?? []).map((edge) => edgeOf(edge).to).filter((to) => to !== id)
}

function behind(team: Agents, starts: string[], manager: string): string[] {
  const reached = new Set(starts)
  for (const id of reached) {
    if (routes(agentIn(team, id))) for (const to of targetsOf(team, id)) if (to !== manager) reached.add(to)
  }
  return [...reached]
}

function offersOf(team: Agents, ids: string[]): Offer[] {
  return ids.flatMap((agent) => {
    const { url, skills = [] } = agentIn(team, agent) ?? {}
    return url ? [] : skills.map((skill) => ({ agent, skill }))
  })
}

function claim(skills: SkillDoc[], text: string) {
  return claimSkill(
    skills.map((skill) => ({ ...skill, patterns: skill.patterns ?? [] })),
    [{ text }],
  )
}

/** Also where it fits in several ways: such a skill claims nothing, but still keeps a rival from claiming. */
function fits(skill: SkillDoc, text: string): boolean {
  return claim([ANYTHING], text) !== undefined && claim([ANYTHING, skill], text) === undefined
}

function tryOffers(offers: Offer[], text: string): Trial {
  const fitting = offers.filter(({ skill }) => fits(skill, text))
  const [only, rival] = fitting
  if (!only) return { kind: 'unmatched' }
  const input = rival ? undefined : claim([only.skill], text)?.input
  if (input) return { kind: 'claimed', agent: only.agent, skill: only.skill.id, input }
  return { kind: rival ? 'several' : 'ambiguous', skills: fitting.map(({ skill }) => skill.id) }
}

function greedOf(text: string): Advice | [] {
  const pattern = parsePattern(text)
  if ('fault' in pattern || pattern.names.length === 0) return []
  const fixed = pattern.literals.join(' ').toLowerCase()
  // A sign at the start, as in "/{command}" or "#{ticket}", is as telling as a word.
  if (/^[^\p{L}\p{N}\s]/u.test(fixed)) return []
  if ((fixed.match(/[\p{L}\p{N}]+/gu) ?? []).some((word) => !COMMON_WORDS.has(word))) return []
  const takes = fixed.trim() ? 'many messages that are not meant for it' : 'every message'
  return { kind: 'greedy', message: `“${text}” takes ${takes}. Add a word that names the job.` }
}

function sharedMessage(a: SkillDoc, b: SkillDoc): string | undefined {
  const parsed = ({ patterns = [] }: SkillDoc) => patterns.map(parsePattern).filter((pattern) => 'names' in pattern)
  return parsed(a)
    .flatMap((first) => parsed(b).flatMap((second) => candidates(first, second)))
    .find((text) => fits(a, text) && fits(b, text))
}

/** Placeholders take anything, so two patterns that have them share a message if their starts and ends agree. */
function candidates(a: Pattern, b: Pattern): string[] {
  const [starts = [], ends = []] = [0, -1].map((at) =>
    [a, b].map(({ literals }) => (literals.at(at) ?? '').replace(/\s+/g, ' ')).sort((x, y) => y.length - x.length),
  )
  const [[start = '', shortStart = ''], [end = '', shortEnd = '']] = [starts, ends]
  const plain = (text: string) => text.toLowerCase().replaceAll('’', "'")
  if (!plain(start).startsWith(plain(shortStart)) || !plain(end).endsWith(plain(shortEnd))) return []
  const merged = [start, ...a.literals.slice(1, -1), ...b.literals.slice(1, -1), end]
  return [a.literals, b.literals, merged].map((literals) => literals.join('x'))
}
