import { randomUUID } from 'node:crypto'
import type { Json, JsonObject, Part } from '../domain/a2a.ts'
import { AGENT_TOOL } from '../domain/page.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Agent } from '../domain/team.ts'
import { type OperationView, permissionOf } from '../domain/tool-spec.ts'
import { untilAborted } from '../net/until-aborted.ts'
import { clip, listIn, objectIn, shown, textIn } from '../remote/foreign-json.ts'
import type { ArgumentChecker } from '../tools/arguments.ts'
import { type Call, failure, type Operation, type Outcome } from '../tools/operation.ts'
import { ToolCall } from '../tools/tool-call.ts'
import type { ToolReply } from './open-page.ts'
import type { PageTask } from './page-task.ts'

/** A whole agent works behind that one call. */
const AGENT_TIMEOUT_SECONDS = 600
const MAX_BLOCKS = 200

/** Asking the page's agent needs no approval by default, just as a message to it over A2A needs none. */
export function permissionIn(agent: Agent, { name, changes }: Operation): OperationView['permission'] {
  return permissionOf(agent, name, changes && name !== AGENT_TOOL)
}

/** A message as the arguments of `ask_page_agent`, whatever the page has named its one field of text. */
export function asArguments({ parameters }: Operation, parts: Part[]): JsonObject {
  if (parts.some(({ text, data }) => text === undefined && data === undefined)) {
    throw new Refusal('unsupported', `${AGENT_TOOL} takes only words. Send the message without its files.`)
  }
  const properties = objectIn(parameters.properties)
  const fields = Object.keys(properties).filter((name) => objectIn(properties[name]).type === 'string')
  const field = fields.find((name) => listIn(parameters.required).includes(name)) ?? fields[0] ?? 'message'
  return { [field]: parts.map(({ text, data }) => text ?? JSON.stringify(data)).join('\n') }
}

/** Runs one WebMCP tool as all of a task's work. */
export async function callTool(task: PageTask, checker: ArgumentChecker, operation: Operation, input: unknown) {
  const { activation } = task
  const spec = {
    permissions: { [operation.name]: permissionIn(activation.agent, operation) },
    timeoutSeconds: operation.name === AGENT_TOOL ? AGENT_TIMEOUT_SECONDS : undefined,
  }
  const connector = { call: (call: Call) => task.working(call.signal, (signal) => send(task, { ...call, signal })) }
  const target = { id: activation.task.agent, spec, connector, operation }
  const result = await new ToolCall(activation, checker, target, 'page/tool').run(input, 'model')
  if ('failed' in result) throw new Refusal(result.refused ? 'rejected' : 'tool-failed', result.failed)
  return result.parts
}

async function send(task: PageTask, { operation: { name }, args, signal }: Call): Promise<Outcome> {
  const { page, wire } = task
  const callId = randomUUID()
  const call = { kind: 'tool-call', callId, name, input: args } as const
  const requestSeq = wire.tool(call, { kind: 'request', method: call.kind }, `${name} ${shown(args)}`)
  task.idInPage = callId
  task.recall = () => {
    const cancel = { kind: 'tool-cancel', callId } as const
    wire.tool(cancel, { kind: 'request', method: cancel.kind }, name)
    page.send(cancel)
  }
  const replied = new Promise<ToolReply>((resolve) => page.results.set(callId, resolve))
  page.send(call)
  const reply = await untilAborted(replied, signal).finally(() => page.results.delete(callId))
  task.recall = undefined
  wire.tool(reply, { kind: 'reply', method: 'tool-result', requestSeq }, shown(reply.error ?? reply.result))
  const parts = partsOf(reply.result)
  if (reply.error === undefined && objectIn(reply.result).isError !== true) return { parts }
  const said = reply.error ?? parts.flatMap(({ text }) => text ?? []).join('\n')
  throw failure(`The page's tool ${name} failed: ${clip(said, 2000)}`)
}

function partsOf(result: Json | undefined): Part[] {
  const { content, structuredContent } = objectIn(result)
  const isMcp = Array.isArray(content) && content.every((block) => textIn(objectIn(block).type))
  if (!isMcp || content.length === 0) return [textPart(isMcp ? structuredContent : result)]
  const left = content.length - MAX_BLOCKS
  return [
    ...content.slice(0, MAX_BLOCKS).map(blockPart),
    ...(left > 0 ? [{ text: `${left} more items were left out.` }] : []),
  ]
}

function blockPart(block: Json): Part {
  const { type, text, data, mimeType } = objectIn(block)
  if (type === 'text') return textPart(text)
  const isMedia = typeof data === 'string' && typeof mimeType === 'string'
  return isMedia ? { raw: data, mediaType: clip(mimeType, 200) } : textPart(block)
}

function textPart(value: Json | undefined): Part {
  if (value === undefined || value === null || value === '') return { text: 'The tool ran, and gave no result.' }
  return { text: typeof value === 'string' ? value : JSON.stringify(value) }
}
