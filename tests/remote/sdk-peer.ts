import { randomUUID } from 'node:crypto'
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk'
import { LegacyA2AService, legacyGrpcService } from '@a2a-js/sdk/compat/v0_3/server/grpc'
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server'
import { jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express'
import { A2AService, grpcService } from '@a2a-js/sdk/server/grpc'
import { Server, ServerCredentials } from '@grpc/grpc-js'
import express from 'express'
import { onTestFinished } from 'vitest'
import { CARD_PATH, cardAt, listen } from './peer.ts'

/** An agent on the official SDK, offered in one version and binding. What it does depends on the message's first word. */
export async function startSdkPeer({ dialect, binding, streaming }) {
  const heard = []
  const canceled = []
  const contexts = new Map()
  const executor = {
    async execute({ taskId, contextId, task, userMessage }, bus) {
      const { parts, ...message } = Message.toJSON(userMessage) as { parts: { text?: string }[] }
      heard.push({ ...message, parts })
      contexts.set(taskId, contextId)
      const said = (text) => ({ messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }], contextId })
      const status = (state, text = '') => bus.publish(statusEvent(taskId, contextId, state, text && said(text)))
      const artifact = (artifactId, parts, append) =>
        bus.publish(
          AgentEvent.artifactUpdate(
            TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact: { artifactId, parts }, append }),
          ),
        )
      const text = parts[0].text
      if (text === 'chat') return bus.publish(AgentEvent.message(Message.fromJSON(said('Just a message'))))
      bus.publish(
        AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } })),
      )
      status('WORKING')
      if (text === 'hang') return new Promise(() => {})
      if (text === 'book') return status('INPUT_REQUIRED', 'Which day?')
      if (text === 'fail') return status('FAILED', 'Out of paper')
      for (const [index, word] of ['You ', 'said ', text].entries()) artifact('words', [{ text: word }], index > 0)
      if (parts.length > 1) artifact('echo', parts.slice(1), false)
      status('COMPLETED')
    },
    async cancelTask(taskId, bus) {
      canceled.push(taskId)
      bus.publish(statusEvent(taskId, contexts.get(taskId), 'CANCELED', undefined))
    },
  }

  const app = express()
  const { url } = await listen(app)
  const grpc = new Server()
  onTestFinished(() => grpc.forceShutdown())
  const port = await new Promise((bound) =>
    grpc.bindAsync('127.0.0.1:0', ServerCredentials.createInsecure(), (_, port) => bound(port)),
  )
  const address = { JSONRPC: `${url}/rpc`, 'HTTP+JSON': `${url}/rest`, GRPC: `127.0.0.1:${port}` }[binding]
  const supportedInterfaces = [{ url: address, protocolBinding: binding, protocolVersion: dialect }]
  const card = cardAt(url, { supportedInterfaces, capabilities: { streaming } })
  const older = {
    ...card,
    supportedInterfaces: undefined,
    url: address,
    preferredTransport: binding,
    protocolVersion: '0.3.0',
  }
  const requestHandler = new DefaultRequestHandler(AgentCard.fromJSON(card), new InMemoryTaskStore(), executor)
  const options = {
    requestHandler,
    userBuilder: UserBuilder.noAuthentication,
    legacyCompat: { enabled: dialect === '0.3' },
  }
  app.get(CARD_PATH, (_, response) => response.json(dialect === '1.0' ? card : older))
  app.use('/rpc', jsonRpcHandler(options))
  app.use('/rest', restHandler(options))
  if (dialect === '1.0') grpc.addService(A2AService, grpcService(options))
  else grpc.addService(LegacyA2AService, legacyGrpcService(options))
  return { url, heard, canceled, agent: binding === 'GRPC' ? { endpoint: address } : {} }
}

function statusEvent(taskId, contextId, state, message) {
  const status = { state: `TASK_STATE_${state}`, message: message || undefined, timestamp: new Date().toISOString() }
  return AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status }))
}
