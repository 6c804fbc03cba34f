/** One answer, whatever the vendor. `input` includes the cache, and `output` the reasoning. */
export interface Answer {
  text?: string
  calls?: [name: string, args: object][]
  /** The signature of the reasoning that comes before the answer. */
  thought?: string
  cutOff?: boolean
  tokens?: {
    input: number
    cached?: number
    written?: number
    writtenLong?: number
    output: number
    reasoning?: number
  }
}

const countsOf = ({ tokens }: Answer) => ({
  input: 20,
  cached: 0,
  written: 0,
  writtenLong: 0,
  output: 5,
  reasoning: 0,
  ...tokens,
})
const words = (text = '') => text.split(/(?<= )/).filter(Boolean)

function openai(answer: Answer) {
  const { text, calls = [], thought, cutOff } = answer
  const { input, cached, written, output, reasoning } = countsOf(answer)
  const item = (item, deltas = []) => [
    { type: 'response.output_item.added', item: { type: item.type } },
    ...deltas,
    { type: 'response.output_item.done', item },
  ]
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached, cache_write_tokens: written },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: reasoning },
  }
  const said = words(text).map((delta) => ({ type: 'response.output_text.delta', delta }))
  return [
    { type: 'response.created', response: { usage: null, error: null } },
    ...(thought ? item({ type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: thought }) : []),
    ...(text ? item({ type: 'message', content: [{ type: 'output_text', text }] }, said) : []),
    ...calls.flatMap(([name, args], n) =>
      item({ type: 'function_call', call_id: `c${n}`, name, arguments: JSON.stringify(args) }),
    ),
    cutOff
      ? { type: 'response.incomplete', response: { usage, incomplete_details: { reason: 'max_output_tokens' } } }
      : { type: 'response.completed', response: { usage } },
  ]
}

function anthropic(answer: Answer) {
  const { text, calls = [], thought, cutOff } = answer
  const { input, cached, written, writtenLong, output, reasoning } = countsOf(answer)
  const thinking = [
    { type: 'thinking_delta', thinking: 'Hm.' },
    { type: 'signature_delta', signature: thought },
  ]
  const blocks = [
    thought && [{ type: 'thinking', thinking: '' }, thinking],
    text && [{ type: 'text', text: '' }, words(text).map((text) => ({ type: 'text_delta', text }))],
    ...calls.map(([name, args], n) => [
      { type: 'tool_use', id: `c${n}`, name, input: {} },
      JSON.stringify(args)
        .match(/.{1,7}/gsu)
        .map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    ]),
  ].filter(Boolean)
  const usage = {
    input_tokens: input - cached - written,
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: written,
    cache_creation: { ephemeral_5m_input_tokens: written - writtenLong, ephemeral_1h_input_tokens: writtenLong },
    output_tokens: 1,
  }
  return [
    { type: 'message_start', message: { usage } },
    { type: 'ping' },
    ...blocks.flatMap(([content_block, deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: cutOff ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn' },
      usage: { input_tokens: null, output_tokens: output, output_tokens_details: { thinking_tokens: reasoning } },
    },
    { type: 'message_stop' },
  ]
}

function google(answer: Answer) {
  const { text, calls = [], thought, cutOff } = answer
  const { input, cached, output, reasoning } = countsOf(answer)
  const usageMetadata = { promptTokenCount: input, cachedContentTokenCount: cached }
  const parts = calls.map(([name, args], n) => ({
    functionCall: { name, args },
    thoughtSignature: n ? undefined : thought,
  }))
  return [
    ...words(text).map((text) => ({ candidates: [{ content: { parts: [{ text }] } }], usageMetadata })),
    {
      candidates: [{ content: { parts }, finishReason: cutOff ? 'MAX_TOKENS' : 'STOP' }],
      usageMetadata: { ...usageMetadata, candidatesTokenCount: output - reasoning, thoughtsTokenCount: reasoning },
    },
  ]
}

function compatible(answer: Answer) {
  const { text, calls = [] } = answer
  const { input, cached, output, reasoning } = countsOf(answer)
  const tool_calls = calls.map(([name, args], index) => ({
    index,
    id: `c${index}`,
    function: { name, arguments: JSON.stringify(args) },
  }))
  const usage = {
    prompt_tokens: input,
    prompt_tokens_details: { cached_tokens: cached },
    completion_tokens: output,
    completion_tokens_details: { reasoning_tokens: reasoning },
  }
  return [
    ...words(text).map((content) => ({ choices: [{ delta: { content } }] })),
    { choices: [{ delta: { tool_calls }, finish_reason: 'stop' }], usage },
  ]
}

/** The events of an answer, as each vendor streams them. */
export const STREAMS = { openai, anthropic, google, 'openai-compatible': compatible }
export const VENDOR_NAMES = ['openai', 'anthropic', 'google']
