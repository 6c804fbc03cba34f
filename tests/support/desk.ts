import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { stringify } from 'yaml'
import { outputText, waitingTasks } from '../../agents/domain/run-view.ts'
import { Workbench } from '../../agents/workbench.ts'
import { EXAMPLES_DIR, SKILL_PROCESS } from '../../main/paths.ts'
import { startModelServer } from './model-server.ts'

/** Limit for what a test waits for; it is never a measurement. */
export const PATIENCE = { timeout: 20_000, interval: 10 }

export function scratchDir() {
  const dir = mkdtempSync(join(tmpdir(), 'switchboard-'))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }))
  return dir
}

/**
 * A team file, a data folder, a scripted model server and a workbench on them. Each agent thinks with that server and
 * has its own id as its instructions, unless it says otherwise. `scripts` answers for each agent by id.
 */
export async function openDesk({ agents, scripts = {}, files = {}, model = {}, env = {}, now = undefined, ...rest }) {
  const dir = scratchDir()
  const server = await startModelServer((heard) => {
    const id = heard.system.split('\n')[0]
    return scripts[id]?.(heard) ?? { text: `${id} is done` }
  })
  onTestFinished(() => server.close())
  const path = join(dir, 'team.yaml')
  const dataDir = join(dir, 'data')
  const team = {
    switchboard: 1,
    name: 'Test team',
    models: { test: { ...server.model, ...model } },
    agents: Object.fromEntries(
      Object.entries(agents).map(([id, agent]) => [id, { model: 'test', instructions: id, ...agent }]),
    ),
    ...rest,
  }
  const save = () => writeFileSync(path, stringify(team))
  save()
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text)

  const open = () => {
    const skillProcess = { command: process.execPath, args: [SKILL_PROCESS] }
    const workbench = new Workbench({ dataDir, examplesDir: EXAMPLES_DIR, skillProcess, env, now })
    onTestFinished(() => workbench.close())
    return workbench
  }
  const desk = {
    dir,
    path,
    dataDir,
    server,
    team,
    save,
    open,
    workbench: open(),
    async restart() {
      await desk.workbench.close()
      desk.workbench = open()
    },
    load() {
      desk.workbench.teams.consent(path)
      return desk.workbench.teams.load(path)
    },
    /** `attachments` are more parts of the message, as they would come over the wire. */
    start(prompt, { attachments = undefined, ...options } = {}) {
      if (!attachments) return desk.workbench.runs.start(desk.load(), { prompt, ...options })
      const message = { messageId: 'sent', role: 'ROLE_USER', parts: [{ text: prompt }, ...attachments] }
      return desk.workbench.runs.send(desk.load(), { agent: Object.keys(agents)[0], message })
    },
    async settled(runId) {
      const run = await desk.workbench.runs.settled(runId)
      const root = run.tasks[run.rootTaskId]
      const tasksOf = (agent) => Object.values(run.tasks).filter((task) => task.agent === agent)
      return { ...run, root, text: outputText(root), waiting: waitingTasks(run), tasksOf }
    },
    run: async (prompt = 'Go', options = {}) => desk.settled(await desk.start(prompt, options)),
    async answer(task, answer) {
      const given = typeof answer === 'string' ? { kind: 'text', text: answer } : answer
      return desk.settled(await desk.workbench.runs.answer(task.id, given))
    },
    async resume(runId, capNano = undefined) {
      await desk.workbench.runs.resume(runId, capNano)
      return desk.settled(runId)
    },
    topUp: (agent, amountNano) => desk.workbench.books.topUp(desk.load(), agent, amountNano),
    wallet: (agent) => desk.workbench.books.wallets(desk.load()).find((wallet) => wallet.agent === agent),
    receipts: () => desk.workbench.books.reports.entries.receipts({ team: desk.load().id }, 10_000).reverse(),
    envelopes: (runId) =>
      desk.workbench.wire
        .list({ runId, limit: 100_000 })
        .map((row) => ({ ...row, body: JSON.parse(desk.workbench.wire.body(row.seq)) })),
    requestsOf: (agent) => server.requests.filter((heard) => heard.system.split('\n')[0] === agent),
    sql: (text) => desk.workbench.store.sql(text).all(),
    /** No hold is open, and every wallet's running balance is the sum of its entries. */
    expectBooksClosed() {
      expect(desk.sql('select * from holds')).toEqual([])
      expect(
        desk.sql(`select account, sum(spent_nano) as nano from balances where account like 'wallet:%'
                  group by 1 having nano != 0 order by 1`),
      ).toEqual(
        desk.sql(`select 'wallet:' || team_id || '/' || agent as account, sum(amount_nano) as nano from entries
                  where kind != 'top-up' group by 1 having nano != 0 order by 1`),
      )
    },
  }
  return desk
}

/** A script that asks these agents, all at once, and then answers with what they said. */
export function asks(...targets) {
  return ({ results }) =>
    results.length > 0
      ? { text: results.map(unquote).join(' + ') }
      : { calls: targets.map((target, index) => [`ask_${target}`, { message: `Job ${index + 1}` }]) }
}

/** A script that asks a question, and then repeats the answer. */
export function wonders(question) {
  return ({ results }) =>
    results.length > 0 ? { text: `Heard ${results[0]}` } : { calls: [['request_input', { question }]] }
}

export function unquote(text) {
  return text.replace(/<quoted from="[^"]*">\n|\n<\/quoted>/g, '')
}

/** An agent without a model, whose one skill takes any message. */
export function replies(reply, more = {}) {
  return { model: 'none', skills: [{ id: 'reply', patterns: ['{text}'], reply }], ...more }
}

export function runsModule(module, more = {}) {
  return { model: 'none', skills: [{ id: 'work', patterns: ['{text}'], module }], ...more }
}

/** A gate for a stream: `until: gate.promise` holds it open. */
export const gate = () => Promise.withResolvers<void>()
