import * as z from 'zod'
import { fitContext, promptBytes } from './fit-context.ts'
import { filesIn, isPdf, withPdfsAsText } from './media.ts'
import type { ChatMessage, ModelRequest, Turn } from './model.ts'
import type { ModelFault } from './model-fault.ts'

/** After a refusal for length, the next try is this share of the refused one. */
const SHRINK = 0.7
const sealed = z.object({ by: z.string(), data: z.json() })

/** A request on its way to one model. It gives way, step by step, on what that model's server refuses. */
export class Draft {
  /** The most bytes of prompt that are sent. */
  room: number
  readonly #model: string
  readonly #notify: (notice: string) => void
  #request: ModelRequest

  /** `model` names the model and its server: what one has carried means nothing to another, and may be refused. */
  constructor(model: string, request: ModelRequest, room: number, notify: (notice: string) => void) {
    this.room = room
    this.#model = model
    this.#notify = notify
    this.#request = withCarried(request, (carried) => {
      const seal = carried && sealed.safeParse(carried).data
      return seal && seal.by === model ? seal.data : undefined
    })
  }

  get hasPdfs(): boolean {
    return filesIn(this.#request).some(isPdf)
  }

  /** What to send now. */
  fitted(): ModelRequest {
    const fitted = fitContext(this.#request, this.room)
    if (fitted !== this.#request) {
      this.#notify("The conversation is longer than the model's context, so the model does not see its oldest parts.")
    }
    return fitted
  }

  /** Marks what a turn carries as this model's. A turn without calls ends the reasoning, and carries nothing. */
  seal({ carried, ...turn }: Turn): Turn {
    return carried && turn.calls.length > 0 ? { ...turn, carried: { by: this.#model, data: carried } } : turn
  }

  async readPdfs(): Promise<void> {
    this.#request = await withPdfsAsText(this.#request)
    this.#notify('This model is given the text of each PDF, without its pictures.')
  }

  /** False if nothing is left that would answer this refusal. */
  async giveWay({ status, about }: ModelFault): Promise<boolean> {
    if (![400, 404, 413, 422, 500].includes(status)) return false
    const request = this.#request
    if (about === 'tool-choice' && request.mustCall) {
      this.#request = { ...request, mustCall: false }
      return true
    }
    // A signature can be bound to all that came before it, which shortening or another set of tools changes.
    if (about === 'reasoning' && request.messages.some((message) => message.role === 'assistant' && message.carried)) {
      this.#request = withCarried(request, () => undefined)
      return true
    }
    const tooLong = about === 'context' || status === 413
    if (this.hasPdfs && (tooLong || about === 'pdf' || about === 'image')) {
      await this.readPdfs()
      return true
    }
    if (!tooLong) return false
    const refusedBytes = promptBytes(fitContext(request, this.room))
    this.room = Math.floor(refusedBytes * SHRINK)
    return promptBytes(fitContext(request, this.room)) < refusedBytes
  }
}

function withCarried(request: ModelRequest, change: (carried: Turn['carried']) => Turn['carried']): ModelRequest {
  const messages = request.messages.map(
    (message): ChatMessage =>
      message.role === 'assistant' ? { ...message, carried: change(message.carried) } : message,
  )
  return { ...request, messages }
}
