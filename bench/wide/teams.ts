// The jobs that every interface is given. Each has a team, its files, a prompt, and a test of the answer.
import { hash } from 'node:crypto'
import { startModelServer } from '../../tests/support/model-server.ts'
import { expectSame } from '../rig/job.ts'
import { invoices, phrases, randomBytes } from './inputs.ts'

const limits = { tasks: 100_000, runCost: 1000 }
const wallet = { budget: 1000 }

export const skilled = (pattern, handler, more = {}) => ({
  model: 'none',
  skills: [{ id: 'do', patterns: [pattern], ...handler }],
  ...more,
})
export const expectIn = (text, wanted) => expectSame(text.includes(wanted) ? wanted : text, wanted, 'The answer')

/** A list whose items each go to a clerk, who is `worker`. */
export function eachJob(count, worker = skilled('file {text}', { reply: 'Filed {{text}}' }), rest = {}) {
  const items = phrases(count)
  const lister = skilled('go {how}', { module: 'list.js' }, { then: [{ to: 'clerk', each: 'items' }] })
  const list = `export default () => (${JSON.stringify({ items: items.map((item) => `file ${item}`) })})`
  return {
    team: { limits, ...rest, agents: { lister, clerk: worker, ...rest.agents } },
    files: { 'list.js': list },
    prompt: 'go now',
    first: `Filed ${items[0]}`,
    check: (text) =>
      expectSame(
        text.match(/Filed [^F]*? \d+(?!\d)/g).join(),
        items.map((item) => `Filed ${item}`).join(),
        'The answer',
      ),
  }
}

export function approvalsJob(count) {
  return eachJob(count, skilled('file {text}', { reply: 'Filed {{text}}' }, { approve: true }))
}

/** The clerks' work goes to a model, which fails until `mend` is called. */
export async function closingJob(count) {
  let isDown = true
  const model = await startModelServer(({ prompt }) =>
    isDown ? { error: { status: 400 } } : { text: `Closed ${prompt.match(/Filed /g).length} items` },
  )
  const clerk = skilled('file {text}', { reply: 'Filed {{text}}' }, { then: ['closer'] })
  return {
    ...eachJob(count, clerk, { models: { m: model.model }, agents: { closer: { model: 'm', wallet } } }),
    answer: `Closed ${count} items`,
    mend() {
      isDown = false
    },
    [Symbol.dispose]: model.close,
  }
}

export function csvJob(count) {
  const { csv, totalCents } = invoices(count)
  const sql = `select 'sum' || sum(cast(round(amount * 100) as int)) as total from invoices where due_date > :day`
  return {
    team: { agents: { books: skilled('due after {day}', { query: { tables: { invoices: 'invoices.csv' }, sql } }) } },
    files: { 'invoices.csv': csv },
    prompt: 'due after 2025-12-31',
    answer: `sum${totalCents}`,
  }
}

/** The file passes through a second agent, which names its hash. */
export function fileJob(megabytes) {
  const bytes = randomBytes(megabytes * 1e6)
  const pass = `export default (_, task) => task.artifact({ parts: [{ text: 'hash it' }, task.message.parts[1]] })`
  const sum = `import { hash } from 'node:crypto'
    export default (_, task) => hash('sha256', Buffer.from(task.message.parts.find(({ raw }) => raw).raw, 'base64'))`
  const desk = skilled('take {it}', { module: 'pass.js' }, { then: ['hasher'] })
  return {
    team: { agents: { desk, hasher: skilled('hash {it}', { module: 'sum.js' }) } },
    files: { 'pass.js': pass, 'sum.js': sum, 'scan.bin': bytes },
    prompt: 'take this',
    answer: hash('sha256', bytes),
  }
}

/** A model that says how many turns it was shown. */
export async function talkJob(turns) {
  const prompts = phrases(turns + 1)
  const model = await startModelServer(({ body, prompt }) => {
    model.requests.length = 0
    return { text: `Turn ${body.messages.filter(({ role }) => role === 'user').length} was about ${prompt}` }
  })
  return {
    team: { limits, models: { m: model.model }, agents: { talker: { model: 'm', wallet } } },
    prompts,
    answerAt: (turn) => `Turn ${turn + 1} was about ${prompts[turn]}`,
    [Symbol.dispose]: model.close,
  }
}

const MCP_SERVER = `import { createInterface } from 'node:readline'
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'f', version: '1' } },
    'tools/list': { tools: [{ name: 'file', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } }] },
    'tools/call': { content: [{ type: 'text', text: 'Filed ' + params?.arguments?.text }] },
  }[method]
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'No' } }) }))
}`

export function toolJob(calls) {
  const tools = { cabinet: { kind: 'mcp', command: process.execPath, args: ['cabinet.mjs'] } }
  const job = eachJob(calls, skilled('file {text}', { tool: 'cabinet.file' }), { tools })
  return { ...job, files: { ...job.files, 'cabinet.mjs': MCP_SERVER } }
}
