import { Worker } from 'node:worker_threads'

export const MAX_MEMORY_BYTES = 2e9
const CHECK_EVERY_MS = 100
/** This process and, where there are process groups, all that it started. */
const TARGET = process.platform === 'win32' ? process.pid : -process.pid

const WATCH = `
const { parentPid, target, maxBytes, everyMs } = process.getBuiltinModule('node:worker_threads').workerData
setInterval(() => {
  try {
    process.kill(parentPid, 0)
    if (process.ppid === parentPid && process.memoryUsage.rss() < maxBytes) return
  } catch {}
  process.kill(target, 'SIGKILL')
}, everyMs)`

/** Ends this process when its parent dies or it takes too much memory. A thread, since the main one may be stuck. */
export function startWatchdog(parentPid: number): void {
  const workerData = { parentPid, target: TARGET, maxBytes: MAX_MEMORY_BYTES, everyMs: CHECK_EVERY_MS }
  new Worker(WATCH, { eval: true, workerData }).unref()
}

export function endProcess(): void {
  process.kill(TARGET, 'SIGKILL')
}
