import type { Activation } from '../tasks/activation.ts'

/** Pauses the task until the question is answered. */
export async function ask(activation: Activation, key: string, question: string): Promise<string> {
  const answer = await activation.answerTo(key, { kind: 'question', question })
  return answer.kind === 'text' ? answer.text : ''
}
