import { type Artifact, type Part, readableText, type TaskStatus } from '../../../agents/domain/a2a.ts'
import type { Codec } from './dialect.ts'
import type { Fields } from './fields.ts'
import { readEarlySend } from './older-params.ts'
import { endsStream, stateOf } from './operations.ts'

const taskIn = (params: Fields) => params.name('taskId') ?? params.required('id')

/** The dialect from before 0.2, as Agent Commons documents it: a `taskId`, a word for a status, and flat artifacts. */
export const EARLY: Codec = {
  dialect: 'early',
  methods: {
    'tasks/send': (params) => ({ name: 'SendMessage', ...readEarlySend(params) }),
    'tasks/sendSubscribe': (params) => ({ name: 'SendStreamingMessage', ...readEarlySend(params) }),
    'tasks/get': (params) => ({ name: 'GetTask', id: taskIn(params), historyLength: 0 }),
    'tasks/cancel': (params) => ({ name: 'CancelTask', id: taskIn(params) }),
    'tasks/resubscribe': (params) => ({ name: 'SubscribeToTask', id: taskIn(params), evenIfEnded: true }),
  },
  write(outcome) {
    if ('task' in outcome) {
      const { id, status, artifacts = [], metadata } = outcome.task
      return { taskId: id, ...statusOf(status), artifacts: artifacts.flatMap(flatten), metadata }
    }
    if ('statusUpdate' in outcome) {
      const { taskId, status, metadata } = outcome.statusUpdate
      return { taskId, ...statusOf(status), final: endsStream(outcome), metadata }
    }
    if (!('artifactUpdate' in outcome)) return null
    const { taskId, artifact, append, lastChunk } = outcome.artifactUpdate
    return { taskId, status: 'working', artifacts: flatten(artifact), append, lastChunk }
  },
}

function statusOf({ state, message }: TaskStatus) {
  const parts = message && [{ type: 'text', text: readableText(message.parts) }]
  return { status: stateOf(state), message: parts && { role: 'agent', parts } }
}

function flatten({ name, parts }: Artifact) {
  return parts.map((part) => ({ ...contentOf(part), name: part.filename ?? name }))
}

function contentOf({ text, data, raw, url, mediaType }: Part) {
  if (text !== undefined) return { type: 'text', content: text, mimeType: mediaType ?? 'text/plain' }
  if (data !== undefined) return { type: 'data', content: data, mimeType: mediaType ?? 'application/json' }
  return { type: 'file', content: raw, uri: url, mimeType: mediaType ?? 'application/octet-stream' }
}
