import { type Artifact, isJsonObject, type Json, type JsonObject, type Part, WIRE_STATES } from '../domain/a2a.ts'
import type { Binding, Dialect, Finding } from '../domain/remote.ts'
import { COST_EXTENSION, WAITING_FOR } from '../domain/serving.ts'
import type { TaskState } from '../domain/task-state.ts'
import { error, warning } from './check-card.ts'
import { listIn, objectIn, shown, textIn } from './foreign-json.ts'
import { readPart, readParts, Unreadable } from './read-parts.ts'

const KINDS = ['task', 'message', 'statusUpdate', 'artifactUpdate'] as const
const TAGS = ['task', 'message', 'status-update', 'artifact-update']
const MAX_ID_CHARS = 1000

/** A reply or a stream event of any dialect, in one form. */
export interface Update {
  kind: (typeof KINDS)[number]
  taskId?: string
  contextId?: string
  status?: RemoteStatus
  /** A task's are all that it has; an artifact update's is one chunk. */
  artifacts: Artifact[]
  append: boolean
  lastChunk: boolean
  findings: Finding[]
}

export interface RemoteStatus {
  state: TaskState
  /** What the agent said with it. */
  parts: Part[]
  /** Tells this status from the next one of the same state. */
  stamp: string
  /** It is paused, but for something that only its own owner can give. */
  forOwner: boolean
  cost?: Json
}

/** Goes by the shape, not by the dialect that was promised, and notes where the two differ. Throws `Unreadable`. */
export function readReply(
  result: Json | undefined,
  spoken: { dialect: Dialect; binding: Binding },
  bare: boolean,
): Update {
  const { kind, body, wrapped } = unwrap(result)
  const isProto = spoken.dialect === '0.3' && spoken.binding !== 'JSONRPC'
  const findings: Finding[] = []
  const taskId = idIn(
    kind === 'task' ? (body.id ?? body.taskId) : (body.taskId ?? (kind === 'message' ? null : body.id)),
  )
  const contextId = idIn(body.contextId ?? body.sessionId)
  const chunk = objectIn(body.artifact)
  const listed = kind === 'artifactUpdate' ? [body.artifact ?? null] : listIn(body.artifacts)
  const artifacts = listed.map((artifact, index) => readArtifact(artifact, index, isProto))
  const status = kind === 'artifactUpdate' ? undefined : readStatus(kind, body, isProto)

  if (spoken.dialect === '1.0' && !wrapped && !bare) {
    findings.push(
      error('3.2.3', `The ${kind} is not wrapped in a field "${kind}", which is the form of older versions.`),
    )
  }
  if (spoken.dialect === '0.3' && !isProto && !body.kind) {
    findings.push(
      warning(
        '3.6.2',
        wrapped ? 'The reply has the form of 1.0, though 0.3 was asked for.' : `The ${kind} has no "kind".`,
      ),
    )
  }
  if (spoken.dialect !== 'early' && kind !== 'message') {
    const section = { task: '4.1.1', statusUpdate: '4.2.1', artifactUpdate: '4.2.2' }[kind]
    const idField = kind === 'task' ? 'id' : 'taskId'
    if (!body[idField]) findings.push(error(section, `The ${kind} has no "${idField}".`))
    if (listed.some((artifact) => !objectIn(artifact).artifactId))
      findings.push(error('4.1.7', 'An artifact has no "artifactId".'))
    const { state } = objectIn(body.status)
    if (status && spoken.dialect === '1.0' && state !== WIRE_STATES[status.state]) {
      findings.push(
        error('4.1.3', `The state is spelt ${shown(state ?? body.status)}, not "${WIRE_STATES[status.state]}".`),
      )
    }
  }
  const append = (body.append ?? chunk.append) === true
  const lastChunk = (body.lastChunk ?? chunk.lastChunk) === true
  return { kind, taskId, contextId, status, artifacts, append, lastChunk, findings }
}

function unwrap(result: Json | undefined): { kind: Update['kind']; body: JsonObject; wrapped: boolean } {
  const outer = objectIn(result)
  // A bare task may have a `message` of its own, so only what has no status can be a wrapper.
  const wrapper = outer.status === undefined && KINDS.find((kind) => isJsonObject(outer[kind]))
  if (wrapper) return { kind: wrapper, body: objectIn(outer[wrapper]), wrapped: true }
  const kind = KINDS[TAGS.indexOf(textIn(outer.kind) ?? '')] ?? kindByShape(outer)
  if (kind) return { kind, body: outer, wrapped: false }
  throw new Unreadable('3.2.3', `${shown(result)} is neither a task, a message nor an update of a task.`)
}

function kindByShape(body: JsonObject): Update['kind'] | undefined {
  if (body.artifact) return 'artifactUpdate'
  if (body.status) return 'final' in body && !body.artifacts ? 'statusUpdate' : 'task'
  return body.role && (body.parts || body.content) ? 'message' : undefined
}

function idIn(value: Json | undefined): string | undefined {
  const id = typeof value === 'number' ? String(value) : textIn(value)
  if (id && id.length > MAX_ID_CHARS) throw new Unreadable('3.4', `An id is longer than ${MAX_ID_CHARS} characters.`)
  return id
}

function readStatus(kind: Update['kind'], body: JsonObject, isProto: boolean): RemoteStatus {
  const status = objectIn(body.status)
  const state = kind === 'message' ? 'completed' : stateOf(typeof body.status === 'string' ? body.status : status.state)
  const last = objectIn(listIn(body.history).at(-1))
  const fromHistory = state === 'completed' && !listIn(body.artifacts).length && /agent/i.test(textIn(last.role) ?? '')
  const said =
    kind === 'message' ? body : (status.message ?? status.update ?? body.message ?? (fromHistory ? last : null))
  const message = objectIn(said)
  const plain = textIn(said) ?? textIn(objectIn(body.error).message ?? body.error)
  return {
    state,
    parts: [...(plain ? [{ text: plain }] : readParts(message, isProto)), ...sourcesOf(body)],
    stamp: shown([state, status.timestamp ?? null]) + shown(message.messageId ?? said),
    forOwner: objectIn(message.metadata)[WAITING_FOR] === 'owner',
    cost: objectIn(body.metadata)[COST_EXTENSION],
  }
}

function stateOf(value: Json | undefined): TaskState {
  const name = textIn(value)
    ?.toLowerCase()
    .replace(/^task_state_/, '')
    .replaceAll('_', '-')
    .replace('cancelled', 'canceled')
  if (name && Object.hasOwn(WIRE_STATES, name)) return name as TaskState
  throw new Unreadable('4.1.3', `A task's state is ${shown(value)}, which says nothing of how it is going.`)
}

/** Some research agents list their sources beside the message. They are kept, both to be read and to be processed. */
function sourcesOf(body: JsonObject): Part[] {
  const sources = listIn(body.sources).map(objectIn)
  const lines = sources.flatMap(({ title, url }) => [textIn(title), textIn(url)].filter(Boolean).join(': ') || [])
  return lines.length > 0 ? [{ text: `\nSources:\n- ${lines.join('\n- ')}` }, { data: { sources } }] : []
}

function readArtifact(value: Json, position: number, isProto: boolean): Artifact {
  if (!isJsonObject(value)) throw new Unreadable('4.1.7', `An artifact is ${shown(value)}, not an object.`)
  const { artifactId, index, type, content, metadata } = value
  const name = textIn(value.name)
  const description = textIn(value.description)
  // In one early form an artifact is itself a part, with its value under `content`.
  const field = type !== 'file' && type !== 'data' && typeof content === 'string' ? 'text' : 'data'
  const isPart = value.parts === undefined && (type !== undefined || typeof content === 'string')
  return {
    artifactId: idIn(artifactId) ?? `artifact-${(typeof index === 'number' ? index : position) + 1}`,
    ...(name && { name }),
    ...(description && { description }),
    parts: isPart
      ? [readPart({ ...value, ...(content !== undefined && { [field]: content }) }, false)]
      : readParts(value, isProto),
    ...(isJsonObject(metadata) && { metadata }),
  }
}
