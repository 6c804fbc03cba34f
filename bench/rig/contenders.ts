import { join } from 'node:path'
import { a2aClient } from './a2a-client.ts'
import { startChild } from './child.ts'
import { ANSWER, expectSame, PROMPT, timeJobs } from './job.ts'
import { managerTeam, receiptsOf, serveTeam } from './switchboard.ts'

export const PEERS = { 'OpenAI Agents': 'openai-agents', 'AI SDK': 'ai-sdk', LangGraph: 'langgraph', Mastra: 'mastra' }
const here = (file) => join(import.meta.dirname, file)

export async function startModel(chunksASecond = 0) {
  const child = await startChild(here('model-server.ts'), [String(chunksASecond)])
  return { ...child, url: await child.call('url') }
}

/** A library that does the manager's job inside its own process, with no server in front of it. */
export async function startPeer(name, file, model) {
  const env = { PATH: process.env.PATH, NODE_ENV: 'production', MASTRA_TELEMETRY_DISABLED: '1' }
  const child = await startChild(here('../peers/main.ts'), [file, model.url], { env })
  return {
    ...child,
    name,
    time: (runs, atOnce) => child.call('time', runs, atOnce),
    peakMb: () => child.call('peakMb'),
  }
}

/** Switchboard does the same job for a caller of its A2A endpoint. */
export async function startSwitchboard(model, atOnce) {
  const served = await serveTeam(managerTeam(model.url), { atOnce })
  const job = async (lane) => expectSame((await served.stream(PROMPT, lane)).text, ANSWER, 'The answer')
  return {
    ...served,
    name: 'Switchboard',
    time: (runs, lanes) => timeJobs(runs, lanes, job),
    receipts: () => receiptsOf(served),
  }
}

/** The official A2A SDK's server, on its `memory` or `sqlite` store. */
export async function startSdk(store) {
  const child = await startChild(here('../peers/a2a-sdk.ts'), [store], {
    env: { ...process.env, NODE_ENV: 'production' },
  })
  return { ...child, ...a2aClient(await child.call('url')), name: `Official SDK, ${store}` }
}
