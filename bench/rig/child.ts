import { fork } from 'node:child_process'
import { once } from 'node:events'

/** In a child: answers the parent's calls, one at a time. Every child can be asked for its peak memory. */
export function answerParent(methods = {}) {
  const all = { peakMb: () => process.resourceUsage().maxRSS / 1024, ...methods }
  process.on('message', async ([name, ...args]) => process.send({ result: await all[name](...args) }))
  process.on('disconnect', () => process.exit())
  process.send('ready')
}

export async function startChild(file, args = [], options = {}) {
  const child = fork(file, args, options)
  const exited = once(child, 'exit')
  const died = exited.then(([status]) => Promise.reject(new Error(`${file} ${args[0] ?? ''} ended with ${status}`)))
  const next = async () => (await Promise.race([once(child, 'message'), died]))[0]
  await next()
  return {
    process: child,
    async call(...message) {
      child.send(message)
      return (await next()).result
    },
    async [Symbol.asyncDispose]() {
      child.kill()
      await exited
    },
  }
}
