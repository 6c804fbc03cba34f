import * as z from 'zod'
import { messageOf, Refusal } from '../domain/refusal.ts'
import type { Endpoint } from './endpoint.ts'
import type { ModelFile } from './model.ts'
import { ModelFault } from './model-fault.ts'

const DETAIL_LENGTH = 400

/** Says in plain words what went wrong with a model call, and what to do. A server may echo the key; this never does. */
export function explainFault(error: unknown, { spec, address, key }: Endpoint, files: ModelFile[] = []): Refusal {
  const said = error instanceof z.ZodError || error instanceof SyntaxError ? 'it sent malformed data' : messageOf(error)
  const detail = (key ? said.replaceAll(key, '[key]') : said).slice(0, DETAIL_LENGTH).trim()
  const { origin } = new URL(address)
  const refuse = (text: string) => new Refusal('model-failed', detail ? `${text} (${detail})` : text)
  if (/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(Object(error).code)) {
    return new Refusal(
      'model-failed',
      `${spec.id} at ${origin} was silent for 5 minutes. Check its server, or try again.`,
    )
  }
  if (!(error instanceof ModelFault)) return refuse(`The answer from ${spec.id} at ${origin} broke off.`)
  const { status, about } = error
  if (status === 0) return refuse(`Cannot reach ${origin}. Check the address, and that the server is running.`)
  if (about !== 'model' && (status === 401 || status === 403 || about === 'key')) {
    return refuse(
      `${origin} ${key ? 'did not accept the key. Check it' : 'wants a key. Add one'} in the model's settings.`,
    )
  }
  if (about === 'credit' || status === 402) return refuse(`Your account at ${origin} is out of credit. Add some there.`)
  if (status === 429) return refuse(`${origin} is limiting requests. Try again later.`)
  if (about === 'tools')
    return new Refusal('no-tools', `${spec.id} cannot call tools. Choose a model that can. (${detail})`)
  if (files.length > 0 && (about === 'image' || status === 413)) return refuse(cannotSee(spec.id, files))
  if (status === 404 || about === 'model') {
    return refuse(`${address} does not know the model "${spec.id}". Check its id, and the address.`)
  }
  if (status < 400) return refuse(`${address} redirects elsewhere. Give the model the address that it leads to.`)
  if (about === 'context' || status === 413) {
    return refuse(`The conversation is too long for ${spec.id}. Send less, or choose a model with more context.`)
  }
  if (status === 503 || status === 529) return refuse(`${origin} is overloaded (status ${status}). Try again later.`)
  return refuse(`${origin} answered with status ${status}.`)
}

export function cannotSee(modelId: string, files: ModelFile[]): string {
  const names = files.map(({ name }) => name).join(', ')
  return `${modelId} cannot see ${names}. Choose a model that takes images of this kind and size, or leave them out.`
}
