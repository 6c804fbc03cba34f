import { type Artifact, artifactsText, textOf } from '../domain/a2a.ts'
import { filesOf } from '../domain/files.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Activation } from '../tasks/activation.ts'
import { ANSWER_ID } from './output.ts'

/** Pauses the task until the question is answered. */
export async function ask(activation: Activation, key: string, question: string): Promise<string> {
  const answer = await activation.answerTo(key, { kind: 'question', question })
  return answer.kind === 'text' ? answer.text : ''
}

/** Pauses the task until a person has judged its output. An edit replaces what was shown; the rest stays. */
export async function getApproval(activation: Activation, artifacts: Artifact[]): Promise<Artifact[]> {
  const parts = artifacts.flatMap((artifact) => artifact.parts)
  const files = filesOf(parts)
  const shownData = textOf(parts) ? undefined : parts.find((part) => part.data !== undefined)
  const wait = {
    kind: 'approval',
    question: 'The output needs approval.',
    output: shownData ? JSON.stringify(shownData.data, null, 2) : artifactsText(artifacts),
    ...(shownData && { json: true }),
    ...(files.length > 0 && { files }),
  } as const
  const answer = await activation.answerTo('approval', wait)
  if (answer.kind !== 'approve') {
    const reason = answer.kind === 'refuse' && answer.reason
    throw new Refusal('rejected', reason ? `Its output was refused: ${reason}` : 'Its output was refused.')
  }
  if (answer.edit === undefined) return artifacts
  const others = parts.filter((part) => part.text === undefined)
  const { metadata } = artifacts[0] ?? {}
  // Where the person was shown data, it is the data that they edited: what follows must not branch on the old one.
  const edited = shownData ? { data: JSON.parse(answer.edit) } : { text: answer.edit }
  return [{ artifactId: ANSWER_ID, parts: [edited, ...others.filter((part) => part !== shownData)], metadata }]
}
