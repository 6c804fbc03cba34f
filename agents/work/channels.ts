import { isJsonObject } from '../domain/a2a.ts'
import type { Channel } from '../domain/channel.ts'
import type { FileRef } from '../domain/files.ts'
import { Refusal } from '../domain/refusal.ts'
import { skillSchemaOf } from '../domain/skill-input.ts'
import { agentName, type Connection } from '../domain/team.ts'
import type { ToolSpec } from '../models/model.ts'
import type { Offering } from '../pages/offering.ts'
import type { Pages } from '../pages/pages.ts'
import type { Remotes } from '../remote/remotes.ts'
import type { Activation } from '../tasks/activation.ts'
import { nameFor } from '../tools/tool-name.ts'
import type { Tools } from '../tools/tools.ts'
import { obstacleToDelegating } from './delegate.ts'
import { quote } from './prompt.ts'
import { quoteCard, type RemoteCards, remoteCards } from './remote-cards.ts'
import { askTool, questionTool, sendTo } from './team-tools.ts'
import { says, type Tool } from './tool.ts'

interface Means {
  tools: Tools
  pages: Pages
  remotes: Remotes
}

/** The channel along which a task came. Prompts and pipelines speak A2A, and so does a remote agent. */
export function channelOf({ task, agent, run }: Activation): Channel {
  if (task.via !== 'connection' || agent.url) return 'a2a'
  return run.loaded.team.agents[task.senders[0]]?.connections.find(({ to }) => to === task.agent)?.channel ?? 'a2a'
}

/**
 * All that a task's model may call, for each of its turns: a page's tools come and go. `files` are those that the model
 * has seen so far.
 */
export async function toolsByTurn(means: Means, activation: Activation, files: Map<string, FileRef>) {
  const { connections, questions } = activation.agent
  const lent = connections.filter((connection) => lendsTools(activation, connection))
  const ids = [...activation.agent.tools, ...lent.flatMap(({ to }) => activation.agentOf(to).tools)]
  const cards = await remoteCards(
    activation,
    means.remotes,
    connections.map(({ to }) => to),
  )
  const own = ids.length > 0 ? await means.tools.offer(activation, ids) : []
  // An agent that is called as a tool has one call to answer in.
  if (questions && channelOf(activation) === 'a2a') own.push(questionTool(activation))

  return async (key: string): Promise<Tool[]> => {
    const names = new Set(own.map(({ spec }) => spec.name))
    const tools: Tool[] = []
    for (const connection of connections) {
      const { to } = connection
      const { ask, raw } = activation.agentOf(to).page
        ? pageReach(connection, await offeringOf(means.pages, activation, to, key))
        : agentReach(activation, connection, cards)
      if (ask) tools.push(askTool(activation, connection, ask, files))
      for (const spec of raw) tools.push(rawTool(activation, connection, spec, names))
    }
    return [...tools, ...own]
  }
}

/** `ask`: what to say of the agent, where it can be asked. `raw`: what can be called without its thinking. */
type Reach = { ask?: string[]; raw: ToolSpec[] }

function lendsTools(activation: Activation, { to, channel }: Connection): boolean {
  return channel === 'tools' && !activation.agentOf(to).url && !obstacleToDelegating(activation, to)
}

function agentReach(activation: Activation, connection: Connection, cards: RemoteCards): Reach {
  const { to } = connection
  const target = activation.agentOf(to)
  const card = cards.get(to)
  if (card) return { ask: [quoteCard(to, card)], raw: [] }
  const { skills, tools } = target
  if (!lendsTools(activation, connection)) {
    const lines = skills.map(({ description, patterns }) => [
      description,
      ...patterns.map((pattern) => `Say exactly: "${pattern}"`),
    ])
    return { ask: lines.map((line) => line.filter(Boolean).join(' ')), raw: [] }
  }
  if (skills.length + tools.length === 0) {
    activation.note(
      `bare/${to}`,
      `${agentName(to, target)} has no skills or tools, so the channel "tools" offers nothing.`,
    )
  }
  const describe = (skill: (typeof skills)[number]) => skill.description ?? skill.patterns[0] ?? skill.id
  return {
    raw: skills.map((skill) => ({ name: skill.id, description: describe(skill), parameters: skillSchemaOf(skill) })),
  }
}

/** A page is reached in the way asked for if it can be, and else in every way that it has. */
function pageReach({ to, channel = 'a2a' }: Connection, { operations, hasAgentTool, card, isDown }: Offering): Reach {
  const ask = card ? [quote(to, card)] : []
  const raw = operations.map((operation) => ({ ...operation, description: quote(to, operation.description) }))
  if (isDown) return { ask, raw }
  if (channel === 'tools') return { raw }
  if (channel === 'a2a' ? card !== undefined : hasAgentTool) return { ask, raw: [] }
  return { ask: hasAgentTool || card !== undefined ? ask : undefined, raw }
}

/** A page that cannot be had stays on offer as an agent, so that asking it says why. */
function offeringOf(pages: Pages, activation: Activation, agent: string, key: string): Promise<Offering> {
  return activation.step(`${key}/page/${agent}`, { kind: 'mark', label: agent }, async () => {
    try {
      return await activation.attempt(() => pages.offering(activation, agent))
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      activation.note(`page/${agent}`, `${activation.nameOf(agent)} cannot be reached. ${error.message}`)
      return { operations: [], hasAgentTool: false, isDown: true }
    }
  })
}

/** A skill, or a page's tool. Each call is a task that names it, so it is recorded, approved and charged as any other. */
function rawTool(
  activation: Activation,
  { to, use }: Connection,
  { name, description, parameters }: ToolSpec,
  names: Set<string>,
): Tool {
  return {
    spec: {
      name: nameFor(`${to}_${name}`, names),
      description: [description, use && `Use for: ${use}`].filter(Boolean).join('\n'),
      parameters,
    },
    hidden: obstacleToDelegating(activation, to) !== undefined,
    delegates: true,
    run: async (input, key) =>
      isJsonObject(input)
        ? sendTo(activation, key, to, [{ data: { skill: name, input } }])
        : says('Error: the arguments must be a JSON object.'),
  }
}
