import * as z from 'zod'
import type { JsonObject, Part } from '../domain/a2a.ts'
import { type FileRef, filePart } from '../domain/files.ts'
import { agentName, type Connection } from '../domain/team.ts'
import type { Activation } from '../tasks/activation.ts'
import { ask } from './ask.ts'
import { delegate, describeFailure, obstacleToDelegating } from './delegate.ts'
import { partsFrom } from './output.ts'
import { says, type Tool, type ToolResult } from './tool.ts'

const ASK = 'ask_'
export const QUESTION_TOOL = 'request_input'

const words = z.string().trim().min(1)
const askArgs = z.object({ message: words, files: z.union([z.array(z.string()), z.string()]).nullish() })

const usage = (name: string, field: string) =>
  says(`Error: ${name} takes a JSON object such as {"${field}": "..."}. Call it again.`)

function parameters(field: string, description: string, more: JsonObject = {}): JsonObject {
  return { type: 'object', properties: { [field]: { type: 'string', description }, ...more }, required: [field] }
}

const MESSAGE_HINT = 'The whole request. This agent sees nothing else of your conversation.'
const FILE_LIST = { type: 'array', items: { type: 'string' }, description: 'Names of the files to send with it.' }
const TAKES_MESSAGE = parameters('message', MESSAGE_HINT)
const TAKES_FILES_TOO = parameters('message', MESSAGE_HINT, { files: FILE_LIST })
const TAKES_QUESTION = parameters('question', 'One short question.')

/** Delegation along one connection. `files` are those that the model has seen so far, and may pass on by name. */
export function askTool(
  activation: Activation,
  { to, use }: Connection,
  about: string[],
  files: Map<string, FileRef>,
): Tool {
  const target = activation.agentOf(to)
  const description = [`Ask ${agentName(to, target)}.`, use && `Use for: ${use}`, target.description, ...about]
    .filter(Boolean)
    .join('\n')
  const name = ASK + to
  return {
    spec: { name, description, parameters: files.size > 0 ? TAKES_FILES_TOO : TAKES_MESSAGE },
    hidden: obstacleToDelegating(activation, to) !== undefined,
    delegates: true,
    async run(args, key) {
      const { data } = askArgs.safeParse(args)
      if (!data) return usage(name, 'message')
      const names = [data.files || []].flat()
      const passed = names.flatMap((each) => files.get(each) ?? [])
      if (passed.length < names.length)
        return says(`Error: the files that you can send are ${JSON.stringify([...files.keys()])}.`)
      return sendTo(activation, key, to, [{ text: data.message }, ...passed.map(filePart)])
    },
  }
}

/** Delegates, and gives the outcome as a model reads it. */
export async function sendTo(activation: Activation, key: string, to: string, parts: Part[]): Promise<ToolResult> {
  const outcome = await delegate(activation, key, to, parts)
  const reply = partsFrom(to, outcome.artifacts)
  if (outcome.state === 'completed') return { parts: reply }
  const failure = [{ text: 'Error:' }, { text: describeFailure(activation, to, outcome), metadata: { from: to } }]
  return { parts: outcome.artifacts.length > 0 ? [...failure, { text: 'Unfinished work:' }, ...reply] : failure }
}

export function questionTool(activation: Activation): Tool {
  const description = 'Ask the user a question and wait for the answer. Only for something essential that is missing.'
  return {
    spec: { name: QUESTION_TOOL, description, parameters: TAKES_QUESTION },
    async run(args, key) {
      const question = words.safeParse(Object(args).question).data
      return question ? says(await ask(activation, key, question)) : usage(QUESTION_TOOL, 'question')
    },
  }
}
