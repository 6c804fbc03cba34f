import { type Artifact, isJsonObject, type Json, type Part } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import type { ThenEdge } from '../domain/team.ts'
import type { Activation } from '../tasks/activation.ts'
import type { Outcome, Send } from '../tasks/children.ts'
import { freshContext } from '../tasks/contexts.ts'
import { cycleThrough, describeFailure, failedWith } from './delegate.ts'
import { partsFrom } from './output.ts'

/** The output of one task. That of an item which did not complete is a report, for the caller and for no later stage. */
export interface Result {
  artifacts: Artifact[]
  isReport?: boolean
}

/** A stage that ran: once, or once for each item. `path` is the agents that the work came through, with its own. */
export interface Stage {
  agent: string
  results: Result[]
  path: string[]
}

/** The results that go along an edge. */
export interface Input {
  from: Stage
  edge: ThenEdge
  results: Result[]
}

/** A field's value in each of a result's data parts that has it. Dots lead into objects. */
export function valuesOf({ artifacts }: Result, field: string): Json[] {
  const read = (value: Json | undefined, key: string) =>
    isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined
  return artifacts
    .flatMap(({ parts }) => parts.map(({ data }) => field.split('.').reduce(read, data)))
    .filter((value) => value !== undefined)
}

export async function runStage(activation: Activation, agent: string, inputs: [Input, ...Input[]]): Promise<Stage> {
  const above = [...new Set(inputs.flatMap(({ from }) => from.path))]
  const cycle = cycleThrough(above, agent)
  if (cycle) throw new Refusal('stage-failed', cycle)
  const [first, ...others] = inputs
  const senders: Send['senders'] = [first.from.agent, ...others.map(({ from }) => from.agent)]
  const send = (key: string, parts: Part[]) =>
    activation.children.call(key, { agent, parts, senders, above, via: 'then', ...freshContext() })
  const shared = inputs.flatMap(({ from, edge, results }) => {
    const artifacts = results.flatMap((result) => result.artifacts)
    return edge.each ? [] : partsFrom(from.agent, artifacts, others.length > 0 ? `From ${from.agent}` : undefined)
  })
  const path = [...above, agent]

  if (inputs.every(({ edge }) => !edge.each)) {
    const outcome = await send(`then/${agent}`, shared)
    if (outcome.state === 'completed') return { agent, path, results: [outcome] }
    throw failedWith(activation, agent, outcome)
  }

  const name = activation.nameOf(agent)
  const items = inputs.flatMap((input) => itemsOf(input, name, activation.nameOf(input.from.agent)))
  if (items.length === 0)
    activation.note(`then/${agent}/empty`, `The list for ${name} is empty, so it had nothing to do.`)
  if (!activation.children.find(`then/${agent}/0`) && items.length > activation.run.left('tasks')) {
    const { tasks } = activation.run.loaded.team.limits
    throw new Refusal(
      'limit',
      `${items.length} items for ${name} would pass the run's ${tasks} tasks. Raise limits.tasks.`,
    )
  }
  const outcomes = await Promise.all(items.map((item, index) => send(`then/${agent}/${index}`, [item, ...shared])))
  const missed = outcomes.filter(({ state }) => state !== 'completed').length
  if (missed > 0)
    activation.note(`then/${agent}/missed`, `${missed} of ${items.length} items for ${name} were refused or failed.`)
  return { agent, path, results: outcomes.map((outcome, index) => gather(activation, agent, outcome, index)) }
}

function itemsOf({ from, edge: { each }, results }: Input, name: string, sourceName: string): Part[] {
  if (!each) return []
  const metadata = { from: from.agent }
  return results.flatMap((result) => {
    const lists = valuesOf(result, each).filter((value) => Array.isArray(value))
    if (lists.length === 0) {
      const wanted = `${name} runs for each of "${each}"`
      throw new Refusal('stage-failed', `${wanted}, but the output of ${sourceName} has no such list in a data part.`)
    }
    return lists.flatMap((list) =>
      list.map((item) => (typeof item === 'string' ? { text: item, metadata } : { data: item, metadata })),
    )
  })
}

function gather(activation: Activation, agent: string, outcome: Outcome, index: number): Result {
  const number = index + 1
  if (outcome.state === 'completed') {
    return {
      artifacts: outcome.artifacts.map((artifact) => ({ ...artifact, artifactId: `${number}/${artifact.artifactId}` })),
    }
  }
  const text = `Item ${number}: ${describeFailure(activation, agent, outcome)}`
  return { artifacts: [{ artifactId: `${number}/report`, parts: [{ text }] }], isReport: true }
}
