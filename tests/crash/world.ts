// The team that the harness kills, and the servers around it. Each keeps its own account of what it was asked to do.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { onTestFinished } from 'vitest'
import { startPeer } from '../remote/peer.ts'
import { replies, runsModule, scratchDir, unquote } from '../support/desk.ts'
import { startModelServer } from '../support/model-server.ts'

export const FEE_NANO = 10_000_000
const ITEMS = [1, 2, 3]
const LISTER = `export default async ({ text }) => ({ rows: [${ITEMS}].map((n) => ({ job: text, n })) })`

/** A job is named `job-N`, or `job-N-ask` if it also has a question and an approval. */
export const jobIn = (text) => /job-\d+(-ask)?/.exec(text)?.[0]
const asks = (job) => job.endsWith('-ask')
const delegatesOf = (job) => ['writer', 'lister', 'clerk', 'far', ...(asks(job) ? ['asker', 'signer'] : [])]

/** The model calls that finish in a job that nothing disturbs, by agent. */
export const callsOf = (job) => ({
  manager: 2,
  writer: 1,
  item: ITEMS.length,
  clerk: 2,
  ...(asks(job) && { asker: 2 }),
})
export const FEES_PER_JOB = 1 + ITEMS.length

export function answerOf(job) {
  const more = asks(job) ? ['heard yes', `signed ${job}`] : []
  const items = ITEMS.map((n) => `item ${n}`).join(' ')
  return [`a few words on ${job}`, items, 'clerk saw charged', `checked ${job}`, ...more].join(' + ')
}

const plain = (text) => unquote(text).replace(/\s+/g, ' ').trim()

const SCRIPTS = {
  manager: (job, { results }) =>
    results.length > 0
      ? { text: results.map(plain).join(' + ') }
      : { text: 'Let me see', calls: delegatesOf(job).map((agent) => [`ask_${agent}`, { message: job }]) },
  writer: (job) => ({ text: `a few words on ${job}` }),
  item: (_, { prompt }) => ({ text: `item ${JSON.parse(unquote(prompt)).n}` }),
  clerk: (job, { results, tools }) =>
    results.length > 0
      ? { text: `clerk saw ${plain(results[0])}` }
      : { calls: [[tools.find((name) => name.includes('charge')), { job }]] },
  asker: (_, { results }) =>
    results.length > 0 ? { text: `heard ${plain(results[0])}` } : { calls: [['request_input', { question: 'Sure?' }]] },
}

/** `onEvent` hears of everything that reaches a server, and of each answer. */
export async function openWorld(random: () => number, onEvent: () => void) {
  const dawdle = async (ms) => {
    onEvent()
    await sleep(random() * ms)
    onEvent()
  }
  const model = await startModelServer((heard) => ({
    ...SCRIPTS[heard.system.split('\n')[0]](jobIn(heard.prompt), heard),
    until: dawdle(30),
  }))
  onTestFinished(() => model.close())
  const [till, far] = await Promise.all([startTill(dawdle), startFar(dawdle)])

  const thinks = (id, more = {}) => ({ model: 'test', instructions: id, ...more })
  const fee = FEE_NANO / 1e9
  const team = {
    switchboard: 1,
    name: 'Crash',
    models: { test: model.model },
    tools: { till: { kind: 'mcp', url: `${till.url}/mcp`, permissions: { charge: 'allow' } } },
    agents: {
      manager: thinks('manager', { connections: delegatesOf('-ask') }),
      writer: thinks('writer', { fee }),
      lister: runsModule('lister.mjs', { then: [{ to: 'item', each: 'rows' }] }),
      item: thinks('item', { fee }),
      clerk: thinks('clerk', { tools: ['till'] }),
      far: { url: far.url },
      asker: thinks('asker'),
      signer: replies('signed {{text}}', { approve: true, callersApprove: true }),
    },
  }
  const dir = scratchDir()
  const path = join(dir, 'team.json')
  writeFileSync(path, JSON.stringify(team))
  writeFileSync(join(dir, 'lister.mjs'), LISTER)
  const about = (job) => (call) => jobIn(JSON.stringify(call.params)) === job
  return {
    dir,
    path,
    model,
    charges: (job) => till.calls('tools/call').filter(about(job)).length,
    remoteSends: (job) => far.calls('SendStreamingMessage').filter(about(job)).length,
  }
}

/** An MCP server whose one tool changes things. */
function startTill(dawdle) {
  const inputSchema = { type: 'object', properties: { job: { type: 'string' } } }
  const serverInfo = { name: 'till', version: '1' }
  const methods = {
    initialize: ({ params }) => ({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo }),
    'notifications/initialized': ({ response }) => void response.writeHead(202),
    'GET /mcp': ({ response }) => void response.writeHead(405),
    'tools/list': () => ({ tools: [{ name: 'charge', description: 'Charges a card', inputSchema }] }),
    'tools/call': () => dawdle(120).then(() => ({ content: [{ type: 'text', text: 'charged' }] })),
  }
  return startPeer(methods, () => ({}))
}

/** A remote agent that goes on with its tasks when their sender dies. */
function startFar(dawdle) {
  const tasks = new Map()
  return startPeer({
    async SendStreamingMessage({ params, send }) {
      const task = { id: `far-${tasks.size}`, contextId: 'far', status: { state: 'TASK_STATE_WORKING' } }
      tasks.set(task.id, task)
      await dawdle(30)
      send({ task })
      await dawdle(600)
      const artifact = { artifactId: 'a', parts: [{ text: `checked ${jobIn(JSON.stringify(params))}` }] }
      const status = { state: 'TASK_STATE_COMPLETED' }
      Object.assign(task, { status, artifacts: [artifact] })
      const ids = { taskId: task.id, contextId: task.contextId }
      send({ artifactUpdate: { ...ids, artifact } }, { statusUpdate: { ...ids, status } })
    },
    GetTask: ({ params }) => tasks.get(params.id),
  })
}
