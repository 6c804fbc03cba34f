/** The entry of the built-in model's process. */
import { messageOf, Refusal } from '../domain/refusal.ts'
import type { Loaded } from './load-model.ts'
import type { FromModel, Job, Outcome, ToModel } from './model-protocol.ts'

const send = (message: FromModel) => process.send?.(message, undefined, undefined, () => {})
// An orderly exit would wait for llama.cpp's threads.
const end = () => process.kill(process.pid, 'SIGKILL')
let loaded: Loaded | undefined
let stop = new AbortController()

process.on('disconnect', end)
if (!process.connected) end()
process.on('message', (message: ToModel) => {
  if (message.type === 'abort') return stop.abort()
  stop = new AbortController()
  work(message, stop.signal).then(
    (outcome) => send({ type: 'done', ...outcome }),
    (error) => {
      const { code, message } =
        error instanceof Refusal ? error : new Refusal('model-failed', `The built-in model failed: ${messageOf(error)}`)
      send({ type: 'refused', code, message })
    },
  )
})

async function work({ source, request }: Job, signal: AbortSignal): Promise<Outcome> {
  const [{ loadModel }, { takeTurn }] = await Promise.all([import('./load-model.ts'), import('./take-turn.ts')])
  loaded ??= await loadModel(source)
  const turn = request && (await takeTurn(loaded, request, signal, (delta) => send({ type: 'delta', ...delta })))
  return { contextTokens: loaded.contextTokens, turn }
}
