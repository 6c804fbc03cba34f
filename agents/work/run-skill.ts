import { dirname } from 'node:path'
import type { Artifact, JsonObject } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Skill } from '../domain/team.ts'
import type { SkillHost, SkillRunner } from '../skills/skill-runner.ts'
import type { Files } from '../store/files.ts'
import type { Activation } from '../tasks/activation.ts'
import { ask } from './ask.ts'
import { delegate, describeFailure } from './delegate.ts'
import type { Output } from './output.ts'

/** Runs a skill's handler as one step. Its questions and delegations are numbered, so that they replay in order. */
export function runSkill(
  activation: Activation,
  { skills: runner, files }: { skills: SkillRunner; files: Files },
  { skill, input }: { skill: Skill; input: JsonObject },
  output: Output,
): Promise<Artifact[]> {
  const { message } = activation.task
  const job = {
    skill,
    input,
    message: skill.module ? files.inflateIn(message) : message,
    dir: dirname(activation.run.loaded.path),
  }
  let calls = 0
  let unanswered = 0
  let leaveBusy: (() => void) | undefined
  let finished = false

  // The handler counts as working only while it waits for nothing of ours; otherwise the task could never pause.
  const updateBusy = () => {
    const wasBusy = leaveBusy
    leaveBusy = !finished && unanswered === 0 && !activation.signal.aborted ? activation.busy() : undefined
    wasBusy?.()
  }
  const waitFor = <Result>(call: (key: string) => Promise<Result>): Promise<Result> => {
    const result = call(`skill/${++calls}`)
    unanswered += 1
    updateBusy()
    return result.finally(() => {
      unanswered -= 1
      updateBusy()
    })
  }
  const host: SkillHost = {
    write: (text) => output.write(text),
    artifact: (artifact, { append = false, lastChunk = !append } = {}) => output.add(artifact, append, lastChunk),
    ask: (question) => waitFor((key) => ask(activation, key, question)),
    delegate: (agent, message) =>
      waitFor(async (key) => {
        const outcome = await delegate(
          activation,
          key,
          agent,
          typeof message === 'string' ? [{ text: message }] : files.intern(message),
        )
        if (outcome.state !== 'completed')
          throw new Refusal('skill-failed', describeFailure(activation, agent, outcome))
        return files.inflate(outcome.artifacts.flatMap((artifact) => artifact.parts))
      }),
  }

  return activation.step('skill', { kind: 'skill', label: skill.id }, async () => {
    updateBusy()
    try {
      if (skill.module) await activation.recorded()
      return output.finish((await runner.run(job, host, activation.signal)).parts)
    } finally {
      finished = true
      updateBusy()
    }
  })
}
