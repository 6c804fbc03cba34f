import type { Artifact } from '../domain/a2a.ts'
import { agentIn, stagesAfter, type Team, type ThenEdge } from '../domain/team.ts'
import type { Activation } from '../tasks/activation.ts'
import { type Result, runStage, type Stage, valuesOf } from './stage.ts'

/** One pass over the `then` edges that lead on from a task's agent. Returns the results that no stage took further. */
export async function runPipeline(activation: Activation, own: Artifact[]): Promise<Artifact[]> {
  const { task, run } = activation
  const { team, order = Object.keys(team.agents) } = run.loaded
  const incoming = edgesOfPass(team, order, task.agent)
  const head = { agent: task.agent, results: [{ artifacts: own }], path: [...task.above, task.agent] }
  const stages = new Map<string, Promise<Stage | undefined>>([[task.agent, Promise.resolve(head)]])
  const passedOn = new Set<Result>()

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
      const results = from ? passing(activation, edge, from) : []
      for (const result of results) passedOn.add(result)
      return from && results.length > 0 ? { from, edge, results } : []
    })
    return first && runStage(activation, agent, [first, ...rest])
  }

  const inPass = order.filter((agent) => agent === task.agent || incoming.has(agent))
  const ran = (await Promise.all(inPass.map(stageOf))).filter((stage) => stage !== undefined)
  return ran.flatMap(({ agent, results }) => {
    const name = activation.nameOf(agent)
    // Several stages' artifacts end up in one task, where ids must differ.
    return results
      .flatMap((result) => (passedOn.has(result) ? [] : result.artifacts))
      .map((artifact) => ({ name, ...artifact, artifactId: `${agent}/${artifact.artifactId}` }))
  })
}

/** The edges that can be reached from `head`, by target, in file order. */
function edgesOfPass(team: Team, order: string[], head: string): Map<string, { from: string; edge: ThenEdge }[]> {
  const reached = stagesAfter(team, head).add(head)
  const edges = order.flatMap((from) =>
    reached.has(from) ? agentIn(team, from).then.map((edge) => ({ from, edge })) : [],
  )
  return Map.groupBy(edges, ({ edge }) => edge.to)
}

/** The results of a stage that go along an edge. After `each`, `when` is asked of every item. */
function passing(activation: Activation, { to, when }: ThenEdge, from: Stage): Result[] {
  const results = from.results.filter(({ isReport }) => !isReport)
  if (!when) return results
  if (results.length > 0 && results.every((result) => valuesOf(result, when.field).length === 0)) {
    const remedy = 'A model needs an output schema to give one.'
    const text = `${activation.nameOf(to)} was skipped: the output of ${activation.nameOf(from.agent)} has no data part with "${when.field}". ${remedy}`
    activation.note(`then/${from.agent}/${to}/no-field`, text)
  }
  return results.filter((result) => valuesOf(result, when.field).includes(when.equals))
}
