import { type Artifact, dataOf } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import { claimSkill } from '../domain/skill-match.ts'
import { researches } from '../domain/team.ts'
import type { Ledger } from '../ledger/ledger.ts'
import type { Meter } from '../models/meter.ts'
import { resolveModel } from '../models/resolve-model.ts'
import type { Pages } from '../pages/pages.ts'
import type { Remotes } from '../remote/remotes.ts'
import type { SkillRunner } from '../skills/skill-runner.ts'
import type { Files } from '../store/files.ts'
import type { SettingsTable } from '../store/settings.ts'
import type { Activation } from '../tasks/activation.ts'
import type { TaskTable } from '../tasks/task-table.ts'
import type { Tools } from '../tools/tools.ts'
import { getApproval } from './approval.ts'
import { ask } from './ask.ts'
import { channelOf, toolsByTurn } from './channels.ts'
import { awaitDelivery, isHeld } from './held-message.ts'
import { runModelLoop } from './model-loop.ts'
import { Output } from './output.ts'
import { runPipeline } from './pipeline.ts'
import { Reader } from './reader.ts'
import { routeBySkill } from './route.ts'
import { runSkill } from './run-skill.ts'

export interface Means {
  ledger: Ledger
  meter: Meter
  pages: Pages
  remotes: Remotes
  skills: SkillRunner
  settings: SettingsTable
  tasks: TaskTable
  tools: Tools
  files: Files
}

/** What an agent does with a task: make its own output, have it approved, then pass it down its pipeline. */
export async function work(means: Means, activation: Activation): Promise<void> {
  const { agent, task, run } = activation
  if (isHeld(activation)) await awaitDelivery(activation)
  // A stage is part of a pass that is already under way, and starts none of its own. Nor does a skill called as a raw tool.
  const startsPass = agent.then.length > 0 && task.via !== 'then' && !isRawCall(activation)
  const isVetted = agent.approve || agent.output !== undefined || researches(run.loaded.team, agent)
  const output = new Output(activation, means.files, isVetted || startsPass)
  let artifacts = await makeOutput(means, activation, output)
  if (agent.approve) artifacts = await getApproval(activation, artifacts)
  if (startsPass) artifacts = await runPipeline(activation, artifacts)
  for (const artifact of artifacts) {
    if (!activation.artifacts.has(artifact.artifactId)) activation.emit(artifact, false, true)
  }
}

async function makeOutput(means: Means, activation: Activation, output: Output): Promise<Artifact[]> {
  const { agent, task, run } = activation
  if (agent.url) return callRemote(means, activation, output)
  if (agent.page) return means.pages.work(activation, channelOf(activation), output)
  const routes = agent.model === 'none' && agent.connections.length > 0
  const claim = claimOwn(activation, routes)
  if (claim) {
    const { skill, input } = claim
    const artifacts = skill.tool
      ? output.finish(await means.tools.callSkill(activation, skill, input))
      : await runSkill(activation, means, claim, output)
    await activation.step('counted', { kind: 'mark', label: skill.id }, async () =>
      means.ledger.recordSkillAnswer(activation.payer),
    )
    return artifacts
  }
  const spec = resolveModel(run.loaded, task.agent, means.settings)
  if (!spec) return routeBySkill(activation, means.remotes)

  const reader = new Reader(activation, means)
  const messages = await reader.conversation()
  const tools = await toolsByTurn(means, activation, reader.files)
  return runModelLoop({ activation, meter: means.meter, spec, output }, reader, tools, messages)
}

function isRawCall(activation: Activation): boolean {
  return channelOf(activation) === 'tools' && Object(dataOf(activation.task.message.parts)).skill !== undefined
}

async function callRemote({ remotes, files }: Means, activation: Activation, output: Output): Promise<Artifact[]> {
  const takeIn = <Made extends Pick<Artifact, 'parts'>>(made: Made) => ({
    ...made,
    parts: files.internForeign(made.parts),
  })
  const artifacts = await remotes.call(activation, {
    parts: files.inflate(activation.task.message.parts),
    emit: (chunk, append, lastChunk) => output.add(takeIn(chunk), append, lastChunk),
    adopt: (made) => output.adopt(made.map(takeIn)),
    ask: (key, question) => ask(activation, key, question),
  })
  return artifacts.map(takeIn)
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
