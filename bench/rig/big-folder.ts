// A data folder after half a year of use, made by the engine itself against a scripted model.

import { once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { setImmediate } from 'node:timers/promises'
import { Workbench } from '../../agents/workbench.ts'
import { EXAMPLES_DIR, SKILL_PROCESS } from '../../main/paths.ts'

/** In the answers of about one run in five, in a handful of runs, and in none. */
export const WORDS = { common: 'invoice', rare: 'zeppelin', absent: 'marmalade' }
export const LARGE_PROMPT = 'Review every contract in the archive'
/** Asked in about one run of a thousand. */
export const RARE_AGENT = 'auditor'

const WORKERS = ['researcher', 'writer', 'critic', 'analyst', 'translator']
const LARGE_RUN_TASKS = 400
const AT_ONCE = 32
const HALF_YEAR_MS = 182 * 86_400_000
const PLENTY_USD = 1_000_000
const COMMON = `the of and to in a is for that with on as are this by from we it be our will not have each before after
  customer order report total quarter draft price contract delivery ${WORDS.common} team week review figures supplier
  payment summary market growth risk schedule meeting budget policy question answer source chapter release`.split(/\s+/)
const SYLLABLES = `an ber ca con de dis el en er fa for gen hal in is ja ker la lo ly man mar men mo na ni o per pli pro
  qui ra re ri sa sion ster ta ter ti tion to tra un ur va ver wa win zo`.split(/\s+/)

function dice(seed) {
  let state = seed + 1
  return (count) => {
    state = (state * 48_271) % 2_147_483_647
    return state % count
  }
}

function prose(below, words) {
  const coined = () => Array.from({ length: 2 + below(2) }, () => SYLLABLES[below(SYLLABLES.length)]).join('')
  const word = () => (below(3) === 0 ? coined() : below(25) === 0 ? below(100_000) : COMMON[below(COMMON.length)])
  return `${Array.from({ length: words }, word).join(' ')}.`
}

/** The deltas of an answer. The manager first asks one or two others, or hundreds. */
function deltasFor(below, messages) {
  const prompt = messages.findLast(({ role }) => role === 'user').content
  if (messages[0].content.startsWith('manager') && messages.at(-1).role === 'user') {
    const isLarge = prompt === LARGE_PROMPT
    return Array.from({ length: isLarge ? LARGE_RUN_TASKS : 1 + below(2) }, (_, index) => {
      const name = `ask_${below(1500) === 0 ? RARE_AGENT : WORKERS[below(WORKERS.length)]}`
      const message = `${isLarge ? 'Contract: ' : ''}${prose(below, 9)}`
      return {
        tool_calls: [{ index, id: `call-${index}`, function: { name, arguments: JSON.stringify({ message }) } }],
      }
    })
  }
  const words = prose(below, prompt.includes('Contract: ') ? 46 : 4 + below(20)).split(/(?<= )/)
  if (below(8000) === 0) words.unshift(WORDS.rare.slice(0, 3), `${WORDS.rare.slice(3)} `)
  return words.map((content) => ({ content }))
}

/** Sends a word at each turn of the event loop, since the engine joins those that arrive together. */
async function startModel(below) {
  const server = createServer(async (request, response) => {
    const { messages } = await json(request)
    if (messages.length < 3 && !messages[0].content.startsWith('manager') && below(1000) === 0)
      return response.writeHead(400).end('{"error":{"message":"The request was refused."}}')
    const event = (data) => `data: ${JSON.stringify(data)}\n\n`
    const deltas = deltasFor(below, messages)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const delta of deltas) await setImmediate(response.write(event({ choices: [{ index: 0, delta }] })))
    const choices = [{ index: 0, delta: {}, finish_reason: deltas[0].tool_calls ? 'tool_calls' : 'stop' }]
    const usage = { prompt_tokens: 400 + below(6000), completion_tokens: 20 + below(600) }
    response.end(`${event({ choices, usage })}data: [DONE]\n\n`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return server
}

function teamOn(server) {
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`
  const model = { provider: 'openai-compatible', id: 'careful-model', baseUrl, price: { input: 3, output: 15 } }
  const agent = (id, at) => ({
    model: at % 2 ? 'quick' : 'careful',
    instructions: id,
    wallet: { budget: PLENTY_USD, owner: at % 3 === 2 ? 'client' : undefined },
  })
  const others = [...WORKERS, RARE_AGENT]
  return {
    switchboard: 1,
    name: 'Back office',
    limits: { runCost: 100, turns: 1000 },
    models: { careful: model, quick: { ...model, id: 'quick-model', price: { input: 0.25, output: 1.25 } } },
    agents: {
      manager: { ...agent('manager', 0), connections: others },
      ...Object.fromEntries(others.map((id, at) => [id, agent(id, at + 1)])),
    },
  }
}

/**
 * Adds runs to `dir`/data, for the team `dir`/team.yaml, until it has that many envelopes. One large run comes shortly
 * before the end. A folder that is full is left alone, and one that is not is carried on with.
 */
export async function fillFolder(dir, envelopes = 1_000_000, signal = undefined) {
  const [team, data] = [join(dir, 'team.yaml'), join(dir, 'data')]
  const full = join(dir, `filled-${envelopes}`)
  if (existsSync(full)) return { team, data }
  mkdirSync(dir, { recursive: true })
  let count = 0
  const now = () => Date.now() - Math.round(HALF_YEAR_MS * Math.max(0, 1 - count / envelopes))
  const skillProcess = { command: process.execPath, args: [SKILL_PROCESS] }
  const workbench = new Workbench({ dataDir: data, examplesDir: EXAMPLES_DIR, skillProcess, env: {}, now })
  const { store, journal, teams, runs, settings } = workbench
  count = store.sql('select count(envelope) as count from journal').get().count
  const below = dice(count)
  const server = await startModel(below)
  try {
    writeFileSync(team, JSON.stringify(teamOn(server), null, 2))
    settings.set({ monthlyCapNano: PLENTY_USD * 1e9 })
    teams.consent(team)
    const loaded = teams.load(team)
    journal.subscribe('', ({ envelope }) => {
      if (envelope) count += 1
    })
    const run = async (prompt) => runs.settled(await runs.start(loaded, { prompt }))
    const ordinary = () => run(prose(below, 6 + below(20)))
    const lane = async () => {
      while (count < envelopes - LARGE_RUN_TASKS * 50 && !signal?.aborted) await ordinary()
    }
    await Promise.all(Array.from({ length: AT_ONCE }, lane))
    signal?.throwIfAborted()
    await run(LARGE_PROMPT)
    for (let more = 5; more > 0 || count < envelopes; more--) await ordinary()
  } finally {
    await workbench.close()
    server.close()
  }
  writeFileSync(full, '')
  return { team, data }
}
