import type { Artifact } from '../domain/a2a.ts'
import type { ModelSpec } from '../domain/model-spec.ts'
import { Refusal } from '../domain/refusal.ts'
import { claimSkill } from '../domain/skill-match.ts'
import { agentName, modelOf, type Team } from '../domain/team.ts'
import type { Meter } from '../models/meter.ts'
import type { Remotes } from '../remote/remotes.ts'
import type { SkillRunner } from '../skills/skill-runner.ts'
import type { SettingsTable } from '../store/settings.ts'
import type { Activation } from '../tasks/activation.ts'
import type { TaskTable } from '../tasks/task-table.ts'
import { ask, getApproval } from './ask.ts'
import { runModelLoop } from './model-loop.ts'
import { Output } from './output.ts'
import { runPipeline } from './pipeline.ts'
import { conversation } from './prompt.ts'
import { remoteCards } from './remote-cards.ts'
import { routeBySkill } from './route.ts'
import { runSkill } from './run-skill.ts'

export interface Means {
  meter: Meter
  remotes: Remotes
  skills: SkillRunner
  settings: SettingsTable
  tasks: TaskTable
}

/** What an agent does with a task: make its own output, have it approved, then pass it down its pipeline. */
export async function work(means: Means, activation: Activation): Promise<void> {
  const { agent, task } = activation
  // A stage is part of a pass that is already under way, and starts none of its own.
  const startsPass = agent.then.length > 0 && task.via !== 'then'
  const output = new Output(activation, agent.approve || startsPass)
  let artifacts = await makeOutput(means, activation, output)
  if (agent.approve) artifacts = await getApproval(activation, artifacts)
  if (startsPass) artifacts = await runPipeline(activation, artifacts)
  for (const artifact of artifacts) {
    if (!activation.artifacts.has(artifact.artifactId)) activation.emit(artifact, false, true)
  }
}

async function makeOutput(means: Means, activation: Activation, output: Output): Promise<Artifact[]> {
  const { agent, task, run } = activation
  if (agent.url) {
    return means.remotes.call(activation, {
      emit: (chunk, append, lastChunk) => output.add(chunk, append, lastChunk),
      adopt: (artifacts) => output.adopt(artifacts),
      ask: (key, question) => ask(activation, key, question),
    })
  }
  if (agent.page || agent.tools.length > 0) {
    throw new Refusal('unsupported', 'This version cannot run page agents or tools.')
  }
  const routes = agent.model === 'none' && agent.connections.length > 0
  const claim = claimOwn(activation, routes)
  if (claim) return runSkill(activation, means.skills, claim, output)
  const spec = resolveModel(run.loaded.team, task.agent, means.settings)
  if (!spec) return routeBySkill(activation, means.remotes)
  const messages = conversation(task, means.tasks.earlierInContext(task))
  const targets = agent.connections.map(({ to }) => to)
  const cards = await remoteCards(activation, means.remotes, targets)
  return runModelLoop(activation, { meter: means.meter, spec, cards }, messages, output)
}

/** A router passes on a call of a skill that it does not have itself. */
function claimOwn({ agent, task }: Activation, routes: boolean) {
  try {
    return claimSkill(agent.skills, task.message.parts)
  } catch (error) {
    if (routes && error instanceof Refusal) return undefined
    throw error
  }
}

/** The model that an agent thinks with; undefined for `model: none`. */
export function resolveModel(team: Team, id: string, settings: SettingsTable): ModelSpec | undefined {
  const agent = team.agents[id]
  const named = agent && modelOf(team, agent)
  if (named === 'none') return undefined
  const spec = named === 'default' ? settings.get().defaultModel : named
  if (spec) return spec
  throw new Refusal(
    'no-model',
    `${agentName(id, agent)} needs a model. Set up a default one under Models in the window, or name one in the team file.`,
  )
}
