import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type McpRequestContext,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server'
import type { JsonObject } from '../../../agents/domain/a2a.ts'
import { SUMMARY_CHARS } from '../../../agents/domain/wire.ts'
import packageJson from '../../../package.json' with { type: 'json' }
import { faultOf } from '../a2a/faults.ts'
import type { Site } from '../a2a/site.ts'
import { offersTo } from './catalogue.ts'
import type { Guest } from './passage.ts'
import { canElicit } from './questions.ts'
import { textBlock } from './results.ts'
import { Tap } from './tap.ts'
import { tasksExtension } from './task-store.ts'
import { ToolCall } from './tool-call.ts'

const INSTRUCTIONS =
  'Each ask_ tool hands a request to an agent, which may think with a model that its owner pays for. ' +
  'The tools named after an agent and a skill run that skill, with no model.'

/** The client may have gone, and then there is nobody to tell. */
export const tellToolsChanged = (server: Server | undefined) => void server?.sendToolListChanged().catch(() => {})

/** The team as an MCP server, for one caller's connection or request. */
export function teamServer(site: Site, guest: Guest, era: McpRequestContext['era']): Server {
  const isModern = era === 'modern'
  const elicits = ({ mcpReq }: ServerContext): boolean => {
    const envelope: Record<string, ClientCapabilities | undefined> = Object(mcpReq.envelope)
    return canElicit(isModern ? envelope[CLIENT_CAPABILITIES_META_KEY] : server.getClientCapabilities())
  }
  const tap = new Tap(site, guest)
  const about = { name: 'switchboard', title: site.team().team.name, version: packageJson.version }
  const { server }: McpServer = new McpServer(about, {
    instructions: INSTRUCTIONS,
    extensions: isModern ? [tasksExtension({ passage: (id) => tap.passage(id), elicits })] : [],
  })
  server.registerCapabilities({ tools: { listChanged: true } })
  tap.attach(server)

  server.setRequestHandler('tools/list', (_request, { mcpReq }) => {
    const { caller, loaded } = tap.passage(mcpReq.id)
    return { tools: offersTo(caller, loaded.team).map(({ tool }) => tool) }
  })

  server.setRequestHandler('tools/call', async ({ params: { name, arguments: input = {} } }, context) => {
    const passage = tap.passage(context.mcpReq.id)
    const words = typeof input.message === 'string' ? `: ${input.message}` : ''
    passage.request.summary = (name + words).slice(0, SUMMARY_CHARS)
    const offer = offersTo(passage.caller, passage.loaded.team).find(({ tool }) => tool.name === name)
    if (!offer) {
      const message = `This caller has no tool "${name.slice(0, 80)}". List the tools again.`
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message)
    }
    const asking = !elicits(context) ? 'by-handle' : isModern ? 'by-retry' : 'by-request'
    try {
      return await new ToolCall(passage, context, offer, asking).run(input as JsonObject)
    } catch (error) {
      // Nobody reads the result of a call that was given up, and the workbench may have closed under it.
      return { isError: true, content: context.mcpReq.signal.aborted ? [] : textBlock(faultOf(error).message) }
    }
  })
  return server
}
