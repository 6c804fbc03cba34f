import { type Artifact, isJsonObject, type Part, textOf } from '../domain/a2a.ts'
import { filesOf } from '../domain/files.ts'
import { editable, withEdit } from '../domain/part-edits.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Agent } from '../domain/team.ts'
import type { Activation } from '../tasks/activation.ts'
import { ANSWER_ID } from './output.ts'

/** Pauses the task until a person has judged its output. They see all that would go on, and an edit replaces it all. */
export async function getApproval(activation: Activation, artifacts: Artifact[]): Promise<Artifact[]> {
  const parts = artifacts.flatMap((artifact) => artifact.parts)
  const files = filesOf(parts)
  const shown = show(artifacts, activation.agent)
  const wait = {
    kind: 'approval',
    question: 'The output needs approval.',
    ...shown,
    ...(files.length > 0 && { files }),
  } as const
  const answer = await activation.answerTo('approval', wait)
  if (answer.kind !== 'approve') {
    const reason = answer.kind === 'refuse' && answer.reason
    throw new Refusal('rejected', reason ? `Its output was refused: ${reason}` : 'Its output was refused.')
  }
  if (answer.edit === undefined) return artifacts
  const edited = withEdit(parts, answer.edit, shown.json ?? false)
  return [{ artifactId: ANSWER_ID, parts: edited, metadata: artifacts[0]?.metadata }]
}

function show(artifacts: Artifact[], { then }: Agent): { output: string; json?: boolean; fixed?: boolean } {
  const words = artifacts.map(({ parts }) => ({ text: textOf(parts) }))
  const data = artifacts.flatMap(({ parts, metadata }) =>
    parts.filter((part) => part.data !== undefined && !(metadata?.grounding && isFindings(part))),
  )
  const onlyItemsGoOn = data.length === 1 && then.length > 0 && then.every(({ each }) => each)
  const { text: output, json } = editable(onlyItemsGoOn ? data : [...words, ...data])
  if (json) return { output, json }
  // Words cannot stand in for data that the next stages read.
  return { output, ...(data.length > 0 && then.some(({ each, when }) => each || when) && { fixed: true }) }
}

/** A researcher's data part only repeats its text. */
function isFindings({ data }: Part): boolean {
  return isJsonObject(data) && 'findings' in data && 'searched' in data
}
