import { type Artifact, artifactsText } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Activation } from '../tasks/activation.ts'
import { ANSWER_ID } from './output.ts'

/** Pauses the task until the question is answered. */
export async function ask(activation: Activation, key: string, question: string): Promise<string> {
  const answer = await activation.answerTo(key, { kind: 'question', question })
  return answer.kind === 'text' ? answer.text : ''
}

/** Pauses the task until a person has judged its output. An edit replaces the text; data and files stay. */
export async function getApproval(activation: Activation, artifacts: Artifact[]): Promise<Artifact[]> {
  const wait = { kind: 'approval', question: 'The output needs approval.', output: artifactsText(artifacts) } as const
  const answer = await activation.answerTo('approval', wait)
  if (answer.kind !== 'approve') {
    const reason = answer.kind === 'refuse' && answer.reason
    throw new Refusal('rejected', reason ? `Its output was refused: ${reason}` : 'Its output was refused.')
  }
  if (answer.edit === undefined) return artifacts
  const kept = artifacts.flatMap((artifact) => artifact.parts.filter((part) => part.text === undefined))
  return [{ artifactId: ANSWER_ID, parts: [{ text: answer.edit }, ...kept] }]
}
