/** The entry of a skill's child process. It loads as little as it can, since a command's first run waits for it. */
import { messageOf } from '../domain/refusal.ts'
import { ModuleCall, watchImports } from './module-call.ts'
import type { DocumentWork, FromProcess, QueryWork, Report, ToProcess } from './skill-protocol.ts'
import { endProcess, startWatchdog } from './watchdog.ts'

const calls = new Map<number, ModuleCall>()
const channel = process.send?.bind(process)
const send = (message: FromProcess) => channel?.(message, undefined, undefined, () => {})
let isWatchingImports = false

startWatchdog(Number(process.env.SWITCHBOARD_SKILL_PARENT))
process.chdir(process.env.SWITCHBOARD_SKILL_DIR ?? '.')
process.on('disconnect', endProcess)
process.on('uncaughtException', (error) => {
  // The echo of an abort or a reject, whose own call has already ended.
  if (error?.name !== 'AbortError') send({ type: 'crashed', message: messageOf(error) })
})
process.on('message', (message: ToProcess) => {
  const { call } = message
  const report = (body: Report) => {
    if (body.type === 'done' || body.type === 'refused' || body.type === 'dropped') calls.delete(call)
    send({ ...body, call })
  }
  if (message.type === 'reply') calls.get(call)?.reply(message)
  else if (message.type === 'abort') {
    const running = calls.get(call)
    if (running) running.abort()
    else report({ type: 'dropped' })
  } else if (message.work.kind !== 'module') void answer(message.work).then(report)
  else {
    if (!isWatchingImports) watchImports((file, stamp) => send({ type: 'loaded', file, stamp }))
    isWatchingImports = true
    const running = new ModuleCall(message.work, report)
    calls.set(call, running)
    void running.run(() => send({ type: 'spent' }))
  }
})
send({ type: 'ready' })

async function answer(work: QueryWork | DocumentWork): Promise<Report> {
  try {
    if (work.kind === 'document') {
      const { readDocument } = await import('./read-document.ts')
      return { type: 'done', parts: [{ data: await readDocument(work) }] }
    }
    const { runQuery } = await import('./run-query.ts')
    return { type: 'done', parts: runQuery(work) }
  } catch (error) {
    return { type: 'refused', code: 'skill-failed', message: messageOf(error) }
  }
}
