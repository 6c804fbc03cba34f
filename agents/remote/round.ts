import { v7 as uuid } from 'uuid'
import type { Part } from '../domain/a2a.ts'
import { hasEnded } from '../domain/task-state.ts'
import type { Activation } from '../tasks/activation.ts'
import { diagnose } from './diagnose.ts'
import { type Follower, isResting } from './follower.ts'
import type { Line } from './line.ts'
import type { Logbook } from './logbook.ts'
import { Unreadable } from './read-parts.ts'
import type { RemoteStatus } from './read-reply.ts'
import { didNotRun, RemoteFault } from './remote-fault.ts'
import type { Route } from './routes.ts'

/** How long a send that is under way may still take to name its task: after Stop, and when the program quits. */
const STOP_GRACE_MS = 10_000
const QUIT_GRACE_MS = 1000

export interface Reach {
  routes: [Route, ...Route[]]
  lineOn(route: Route): Line
}

export interface Round {
  activation: Activation
  logbook: Logbook
  follower: Follower
  reach: Reach
  /** Names this try of this message in the logbook. */
  key: string
  parts: Part[]
  /** The pause that the message answers. */
  answering?: RemoteStatus
}

/**
 * Gets one message to the agent, at most once, and follows the task until it rests. Undefined: it was sent, and there is
 * no telling whether it arrived.
 */
export async function playRound(round: Round): Promise<RemoteStatus | undefined> {
  const { logbook, follower, reach, key, answering } = round
  const known = () => reach.lineOn(reach.routes[logbook.ids?.route ?? 0] ?? reach.routes[0])
  const movedOn = async () => {
    const taskId = logbook.ids?.taskId
    return taskId !== undefined && (await follower.look(known(), taskId))?.stamp !== answering?.stamp
  }
  // An agent that got its credential by another way goes on by itself.
  if (answering?.state === 'auth-required' && (await movedOn())) logbook.set(`${key}/heard`, true)

  if (!logbook.get(`${key}/heard`) && !logbook.get(`${key}/sent`)) {
    const status = await send(round)
    if (status) return status
  }
  const taskId = logbook.ids?.taskId
  if (!taskId || !(logbook.get(`${key}/heard`) || (await movedOn()))) return undefined
  return follower.follow(known(), taskId)
}

async function send(round: Round): Promise<RemoteStatus | undefined> {
  const { activation, logbook, reach, key } = round
  const { routes, lineOn } = reach
  activation.signal.throwIfAborted()
  logbook.set(`${key}/sent`, true)
  for (let index = logbook.ids?.route ?? 0; ; index++) {
    const route = routes[index] ?? routes[0]
    try {
      return await exchange(round, lineOn(route), index)
    } catch (error) {
      if (!(error instanceof RemoteFault)) throw error
      const heard = logbook.get(`${key}/heard`)
      if (heard ? error.kind !== 'oversized' && logbook.ids?.taskId : error.kind === 'dropped') return undefined
      if (heard || !didNotRun(error)) throw error
      const misaddressed = error.kind === 'misaddressed' && !activation.signal.aborted
      if (misaddressed && !logbook.ids && index + 1 < routes.length) continue
      logbook.set(`${key}/sent/void`, true)
      throw misaddressed && !logbook.ids ? await diagnose(error, routes[0], lineOn, activation.signal) : error
    }
  }
}

/** The status at which the task came to rest, if this one request saw it get there and missed nothing. */
async function exchange(round: Round, line: Line, route: number): Promise<RemoteStatus | undefined> {
  const { activation, logbook, follower, key, parts, answering } = round
  const { streaming, dialect, url } = line.route
  const ownContext = dialect === 'early' ? activation.task.contextId : undefined
  const contextId = (logbook.ids ? logbook.ids.contextId : logbook.earlierContext(url.origin)) ?? ownContext
  const message = { messageId: uuid(), role: 'ROLE_USER' as const, parts, taskId: logbook.ids?.taskId, contextId }
  // The first send returns at once, to give the task's id. An answer blocks, or it would be met with the old question.
  const blocking = streaming || answering !== undefined
  if (dialect === 'early' && !logbook.ids) logbook.propose({ taskId: message.messageId, origin: url.origin, route })
  const hangUp = lingerForId(activation, logbook)
  let flaw: Unreadable | undefined
  try {
    for await (const update of line.call({ name: streaming ? 'stream' : 'send', message, blocking }, hangUp.signal)) {
      if (update instanceof Unreadable) {
        flaw ??= update
        continue
      }
      const first = !logbook.get(`${key}/heard`)
      const isReply = first && update.kind === 'message'
      logbook.learn({
        taskId: isReply ? undefined : update.taskId,
        contextId: update.contextId ?? contextId,
        origin: url.origin,
        route,
      })
      logbook.set(`${key}/heard`, true)
      if (isReply) return update.status
      // A stream may open with the task as it was before the answer.
      if (first && streaming && update.kind === 'task' && answering && update.status?.stamp === answering.stamp)
        continue
      follower.hear(update, logbook.ids?.taskId)
      if (isResting(follower.status)) break
      activation.signal.throwIfAborted()
    }
  } finally {
    hangUp.abort()
  }
  if (isResting(follower.status) && !flaw) return follower.status
  if (logbook.ids?.taskId) return undefined
  if (flaw) throw flaw
  if (logbook.ids) throw new Unreadable('4.1.1', 'Its task is not finished, and has no id by which to follow it.')
  return undefined
}

/** Aborts with the task, but not while the remote task's id is still to come: without it, nothing could be canceled. */
function lingerForId({ signal, task }: Activation, logbook: Logbook): AbortController {
  const hangUp = new AbortController()
  // The task's new state is set just after its signal fires.
  const linger = () =>
    queueMicrotask(() => {
      const graceMs = hasEnded(task.state) ? STOP_GRACE_MS : QUIT_GRACE_MS
      setTimeout(() => hangUp.abort(), logbook.ids ? 0 : graceMs).unref()
    })
  if (signal.aborted) linger()
  else signal.addEventListener('abort', linger, { signal: hangUp.signal })
  return hangUp
}
