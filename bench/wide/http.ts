import { randomUUID } from 'node:crypto'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { parse } from 'yaml'
import { expectSame } from '../rig/job.ts'
import { serveTeam } from '../rig/switchboard.ts'
import { phrases, teamText } from './inputs.ts'
import { csvJob, eachJob, expectIn, fileJob, skilled, talkJob } from './teams.ts'

const serve = ({ team, files }) => serveTeam(team, { files })

async function sendMessage({ url, tokens }, parts, contextId = undefined) {
  const message = { messageId: randomUUID(), role: 'ROLE_USER', parts, contextId }
  const response = await fetch(`${url}/a2a`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'a2a-version': '1.0', authorization: `Bearer ${tokens[0]}` },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } }),
  })
  const { task } = (await response.json()).result
  return {
    contextId: task.contextId,
    text: task.artifacts.flatMap(({ parts }) => parts.map(({ text }) => text)).join(''),
  }
}

/** An agent in another Switchboard, as a team file names it. */
function remoteAgent({ url, tokens }) {
  process.env.FAR_TOKEN = tokens[0]
  return { url, tokenEnv: 'FAR_TOKEN' }
}

export const httpCases = [
  {
    name: 'team over MCP',
    usual: 20,
    unit: 'agents',
    async run(size, time) {
      await using served = await serveTeam(parse(teamText(size)))
      const client = new Client({ name: 'bench', version: '1' })
      const requestInit = { headers: { authorization: `Bearer ${served.tokens[0]}` } }
      await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', served.url), { requestInit }))
      const { tools } = await time('MCP list', () => client.listTools())
      expectSame(tools.length, 2 * size + 2, 'The number of tools')
      await time('MCP, 50 calls', async () => {
        for (const [n, text] of phrases(50).entries()) {
          const { structuredContent } = await client.callTool({ name: `a${n % size}_note`, arguments: { text } })
          expectSame(structuredContent.text, `${n % size} noted ${text}`, 'The answer')
        }
      })
      await client.close()
    },
  },
  {
    name: 'each',
    usual: 1000,
    unit: 'items',
    async run(size, time) {
      const job = eachJob(size)
      await using served = await serve(job)
      job.check(await time('each', () => served.send(job.prompt)))
    },
  },
  {
    name: 'remote calls',
    usual: 100,
    unit: 'calls',
    async run(size, time) {
      await using far = await serveTeam({ agents: { clerk: skilled('file {text}', { reply: 'Filed {{text}}' }) } })
      const job = eachJob(size, remoteAgent(far))
      await using served = await serve(job)
      job.check(await time('remote calls', () => served.send(job.prompt)))
    },
  },
  {
    name: 'remote stream',
    usual: 2000,
    unit: 'chunks',
    async run(size, time) {
      const chunks = phrases(size).map((words) => `${words}\n`)
      const files = {
        'talk.js': `export default (_, task) => ${JSON.stringify(chunks)}.forEach((text) => task.write(text))`,
      }
      await using far = await serve({ team: { agents: { far: skilled('talk {on}', { module: 'talk.js' }) } }, files })
      await using served = await serveTeam({ agents: { near: remoteAgent(far) } })
      expectSame((await time('remote stream', () => served.stream('talk on'))).text, chunks.join(''), 'The answer')
    },
  },
  {
    name: 'csv',
    usual: 10_000,
    unit: 'rows',
    async run(size, time) {
      const job = csvJob(size)
      await using served = await serve(job)
      for (const what of ['csv', 'csv again']) expectIn(await time(what, () => served.send(job.prompt)), job.answer)
    },
  },
  {
    name: 'attachment',
    usual: 2,
    unit: 'MB',
    async run(size, time) {
      const job = fileJob(size)
      await using served = await serve(job)
      const parts = [{ text: job.prompt }, { raw: job.files['scan.bin'].toString('base64'), filename: 'scan.bin' }]
      expectIn((await time('attachment', () => sendMessage(served, parts))).text, job.answer)
    },
  },
  ...[20, 200].map((usual) => ({
    name: `conversation of ${usual}`,
    usual,
    unit: 'turns',
    async run(size, time) {
      using job = await talkJob(size)
      await using served = await serve(job)
      let last = null
      const talk = async (from, to) => {
        for (let turn = from; turn < to; turn++) {
          last = await sendMessage(served, [{ text: job.prompts[turn] }], last?.contextId)
          expectSame(last.text, job.answerAt(turn), 'The answer')
        }
      }
      await talk(0, size - 10)
      await time(`the last 10 turns of ${usual}`, () => talk(size - 10, size))
    },
  })),
]
