import { v7 as uuid } from 'uuid'
import { type Artifact, dataOf, isJsonObject, type Json, type Part } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import { agentName, type Team, type ThenEdge } from '../domain/team.ts'
import type { Activation } from '../tasks/activation.ts'
import type { Outcome, Send } from '../tasks/children.ts'
import { cycleThrough, describeFailure } from './delegate.ts'
import { partsFrom } from './output.ts'

/** A stage that ran. `path` is the agents that the work came through, ending with its own. */
interface Stage {
  agent: string
  artifacts: Artifact[]
  path: string[]
}

interface Input {
  from: Stage
  edge: ThenEdge
}

/** One pass over the `then` edges that lead on from a task's agent. Returns the output of the last stages that ran. */
export async function runPipeline(activation: Activation, own: Artifact[]): Promise<Artifact[]> {
  const { task, run } = activation
  const incoming = edgesOfPass(run.loaded.team, task.agent)
  const head = { agent: task.agent, artifacts: own, path: [...task.above, task.agent] }
  const stages = new Map<string, Promise<Stage | undefined>>([[task.agent, Promise.resolve(head)]])
  const passedOn = new Set<Stage>()

  const stageOf = (agent: string): Promise<Stage | undefined> => {
    const stage = stages.get(agent) ?? join(agent)
    stages.set(agent, stage)
    return stage
  }
  const join = async (agent: string) => {
    const edges = incoming.get(agent) ?? []
    const sources = await Promise.all(edges.map(({ from }) => stageOf(from)))
    const [first, ...rest] = edges.flatMap(({ edge }, index) => {
      const from = sources[index]
      return from && fires(edge, from) ? { from, edge } : []
    })
    if (!first) return undefined
    for (const { from } of [first, ...rest]) passedOn.add(from)
    return runStage(activation, agent, [first, ...rest])
  }

  const inPass = Object.keys(run.loaded.team.agents).filter((agent) => agent === task.agent || incoming.has(agent))
  const ran = await Promise.all(inPass.map(stageOf))
  return ran.flatMap((stage) => (stage && !passedOn.has(stage) ? relabel(activation, stage) : []))
}

/** The edges that can be reached from `head`, by target, in file order. */
function edgesOfPass(team: Team, head: string): Map<string, { from: string; edge: ThenEdge }[]> {
  const reached = new Set([head])
  for (const agent of reached) for (const { to } of team.agents[agent]?.then ?? []) reached.add(to)
  const edges = Object.entries(team.agents).flatMap(([from, agent]) =>
    reached.has(from) ? agent.then.map((edge) => ({ from, edge })) : [],
  )
  return Map.groupBy(edges, ({ edge }) => edge.to)
}

/** A field of the output's data part; dots lead into objects. */
function fieldOf({ artifacts }: Stage, name: string): Json | undefined {
  const data = dataOf(artifacts.flatMap((artifact) => artifact.parts))
  const read = (value: Json | undefined, key: string) =>
    isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined
  return name.split('.').reduce(read, data)
}

function fires({ when }: ThenEdge, from: Stage): boolean {
  return !when || fieldOf(from, when.field) === when.equals
}

async function runStage(activation: Activation, agent: string, inputs: [Input, ...Input[]]): Promise<Stage> {
  const above = [...new Set(inputs.flatMap(({ from }) => from.path))]
  const cycle = cycleThrough(above, agent)
  if (cycle) throw new Refusal('stage-failed', cycle)
  const [first, ...others] = inputs
  const senders: Send['senders'] = [first.from.agent, ...others.map(({ from }) => from.agent)]
  const send = (key: string, parts: Part[]) =>
    activation.children.call(key, { agent, parts, senders, above, via: 'then', contextId: uuid() })
  const label = ({ agent }: Stage) => (others.length > 0 ? `From ${agent}` : undefined)
  const shared = inputs.flatMap(({ from, edge }) =>
    edge.each ? [] : partsFrom(from.agent, from.artifacts, label(from)),
  )
  const path = [...above, agent]

  if (inputs.every(({ edge }) => !edge.each)) {
    const outcome = await send(`then/${agent}`, shared)
    if (outcome.state === 'completed') return { agent, path, artifacts: outcome.artifacts }
    throw new Refusal(
      outcome.state === 'rejected' ? 'rejected' : 'stage-failed',
      describeFailure(activation, agent, outcome),
    )
  }

  const items = inputs.flatMap((input) => itemsOf(input, agent))
  if (!activation.children.find(`then/${agent}/0`) && items.length > activation.run.left('tasks')) {
    const { tasks } = activation.run.loaded.team.limits
    throw new Refusal(
      'limit',
      `${items.length} items for ${agent} would pass the run's ${tasks} tasks. Raise limits.tasks.`,
    )
  }
  const outcomes = await Promise.all(items.map((item, index) => send(`then/${agent}/${index}`, [item, ...shared])))
  return { agent, path, artifacts: outcomes.flatMap((outcome, index) => gather(activation, agent, outcome, index)) }
}

function itemsOf({ from, edge }: Input, agent: string): Part[] {
  if (!edge.each) return []
  const list = fieldOf(from, edge.each)
  if (!Array.isArray(list)) {
    const wanted = `${agent} runs for each of "${edge.each}"`
    throw new Refusal('stage-failed', `${wanted}, but the output of ${from.agent} has no such list in a data part.`)
  }
  const metadata = { from: from.agent }
  return list.map((item) => (typeof item === 'string' ? { text: item, metadata } : { data: item, metadata }))
}

/** An item that did not complete is reported in its place. */
function gather(activation: Activation, agent: string, outcome: Outcome, index: number): Artifact[] {
  const report = () => [
    { artifactId: 'report', parts: [{ text: `Item ${index + 1}: ${describeFailure(activation, agent, outcome)}` }] },
  ]
  const artifacts = outcome.state === 'completed' ? outcome.artifacts : report()
  return artifacts.map((artifact) => ({ ...artifact, artifactId: `${index + 1}/${artifact.artifactId}` }))
}

/** Several stages' artifacts end up in one task, where ids must differ. */
function relabel(activation: Activation, { agent, artifacts }: Stage): Artifact[] {
  const name = agentName(agent, activation.agentOf(agent))
  return artifacts.map((artifact) => ({ name, ...artifact, artifactId: `${agent}/${artifact.artifactId}` }))
}
