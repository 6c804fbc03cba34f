import { NO_USAGE, PROVIDER_FIGURE, type Usage } from '../domain/cost.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Payer } from '../ledger/accounts.ts'
import type { Ledger } from '../ledger/ledger.ts'
import { EchoFilter, isTelling } from '../net/echo.ts'
import { excessIn } from '../net/json-bounds.ts'
import { statedCostNano } from '../prices/stated-cost.ts'
import { type Tariff, worstCaseNano } from '../prices/tariff.ts'
import { scrub } from '../store/wiretap.ts'
import type { Reply, Turn } from './model.ts'
import { ModelFault } from './model-fault.ts'
import { emptyReply } from './reply.ts'
import { BYTES_PER_TOKEN, type Prepared } from './server-call.ts'

const MAX_OUTPUT_BYTES = 16 * 2 ** 20
const MAX_CALLS = 1024
/** A call whose process dies is taken to have got halfway through an answer of this length. */
const USUAL_OUTPUT_TOKENS = 500

export interface Terms {
  model: string
  tariff: Tariff | undefined
  now: () => number
  maxOutputTokens: number
  payer: Payer
  signal: AbortSignal
  onText(text: string): void
}

/** One try: hold its worst case, stream it, and settle. It throws a `ModelFault` only if the model had not begun. */
export async function payForCall(ledger: Ledger, call: Prepared, terms: Terms): Promise<Turn> {
  const { model, tariff, maxOutputTokens, payer, signal, onText } = terms
  const { boundTokens, guessTokens } = call
  const reply = emptyReply()
  const echo = new EchoFilter(call.key)
  const secrets = [call.key].filter(isTelling)
  const say = (words: string) => {
    reply.text += words
    if (words) onText(words)
  }
  const at = terms.now()
  const boundNano = tariff ? worstCaseNano(tariff, boundTokens, maxOutputTokens, at) : 0
  const rates = tariff?.ratesFor(guessTokens, at) ?? null
  const outputTokens = Math.ceil(Math.min(maxOutputTokens, USUAL_OUTPUT_TOKENS) / 2)
  const ifAbandoned = { ...NO_USAGE, inputTokens: guessTokens, outputTokens }
  const hold = await ledger.holdCall(
    { payer, model, rates, boundNano, estimate: ifAbandoned, priceSource: tariff?.source },
    signal,
    call.request,
  )
  const sentAt = terms.now()
  let billed = !signal.aborted
  try {
    signal.throwIfAborted()
    await call.send(reply, () => {
      const { fresh } = reply
      reply.fresh = ''
      say(echo.pass(fresh))
      if (reply.calls.length > MAX_CALLS) throw new Error(`it made more than ${MAX_CALLS} tool calls at once`)
      if (reply.outputBytes > MAX_OUTPUT_BYTES) throw new Error('it sent more than 16 MB')
    })
    if (!reply.finish) throw new Error('the stream ended before the answer did')
    say(echo.end())
    // Words too may be taken as JSON, by an agent that has an output schema.
    for (const json of [reply.text.trimStart().replace(/^```\w*/, ''), ...reply.calls.map(({ args }) => args)]) {
      const excess = excessIn(json)
      if (excess) throw new Error(`its JSON ${excess}`)
    }
    const calls = reply.calls.map((call, index) => ({ ...call, id: call.id || `call_${hold.id}_${index}` }))
    return { text: reply.text, finish: reply.finish, ...scrub({ calls, carried: reply.carried }, secrets) }
  } catch (error) {
    if (error instanceof ModelFault && reply.deltas > 0) throw new Error(error.message)
    if (error instanceof ModelFault || error instanceof Refusal) billed = reply.deltas > 0 || reply.usage !== undefined
    throw error
  } finally {
    if (billed) {
      const reported = reply.finish && reply.usage
      const usage = reported || estimate(guessTokens, reply, maxOutputTokens)
      const rates = tariff?.ratesFor(usage.inputTokens, sentAt) ?? null
      const costNano = reported && tariff?.statesCost ? statedCostNano(reply.rawUsage) : undefined
      ledger.settle(
        { ...hold, rates, priceSource: costNano === undefined ? hold.priceSource : PROVIDER_FIGURE },
        {
          usage,
          costNano,
          basis: reported ? 'reported' : 'estimated',
          rawUsage: reply.rawUsage && scrub(reply.rawUsage, secrets),
          reply: JSON.stringify({ text: reply.text, calls: scrub(reply.calls, secrets), finish: reply.finish }),
        },
      )
    } else ledger.release(hold.id)
  }
}

/** Starts from any counts that the provider gave before the stream broke. */
function estimate(inputTokens: number, { deltas, outputBytes, usage }: Reply, maxOutputTokens: number): Usage {
  const seen = Math.min(maxOutputTokens, Math.max(deltas, Math.ceil(outputBytes / BYTES_PER_TOKEN)))
  const known = usage ?? { ...NO_USAGE, inputTokens }
  return { ...known, outputTokens: Math.max(known.outputTokens, seen) }
}
