import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { outputText } from '../../agents/domain/run-view.ts'
import { openWorkbench } from '../../main/open-workbench.ts'
import { expectSame } from '../rig/job.ts'
import { BIN, scratchTeam } from '../rig/switchboard.ts'
import { teamText } from './inputs.ts'
import { approvalsJob, closingJob, csvJob, eachJob, expectIn, fileJob, talkJob, toolJob } from './teams.ts'

/** Its `json` leaves this process free, for the model servers that are in it. */
export function commandOn({ team, files }) {
  const scratch = scratchTeam(team, files)
  const json = (...args) =>
    new Promise((resolve, reject) => {
      const all = [BIN, '--data', scratch.data, ...args, '--json']
      execFile(process.execPath, all, { cwd: scratch.dir, maxBuffer: 2 ** 30 }, (error, stdout) =>
        stdout ? resolve(JSON.parse(stdout)) : reject(error),
      )
    })
  scratch.cli('cap', '1000000')
  return { ...scratch, json, run: (...args) => json('run', scratch.path, ...args, '--trust') }
}

/** Agrees to the team, and has the earlier turns in the engine itself, which is quicker. Gives the last one's run. */
export async function prepare({ data, path }, job, turns = 0) {
  const workbench = openWorkbench({ dataDir: data })
  workbench.teams.consent(path)
  const loaded = workbench.teams.load(path)
  let run = null
  for (let turn = 0; turn < turns; turn++) {
    const runId = await workbench.runs.start(loaded, { prompt: job.prompts[turn], contextId: run?.contextId })
    run = await workbench.runs.settled(runId)
    expectSame(outputText(run.tasks[run.rootTaskId]), job.answerAt(turn), 'The answer')
  }
  await workbench.close()
  return run?.runId
}

const runCase = (name, usual, unit, jobOf, ...args) => ({
  name,
  usual,
  unit,
  async run(size, time) {
    const job = jobOf(size)
    using command = commandOn(job)
    const { text, reason } = await time(name, () => command.run(job.prompt, ...args))
    expectSame(reason, undefined, 'The failure')
    job.check ? job.check(text) : expectIn(text, job.answer)
  },
})

export const commandCases = [
  {
    name: 'team',
    usual: 20,
    unit: 'agents',
    async run(size, time) {
      using command = commandOn({})
      writeFileSync(command.path, teamText(size))
      expectSame((await time('check', () => command.json('check', command.path))).ok, true, 'The verdict')
      expectIn((await time('run in a large team', () => command.run('note 0 this'))).text, '0 noted this')
    },
  },
  runCase('each', 1000, 'items', eachJob),
  runCase('MCP tool calls', 100, 'calls', toolJob),
  runCase('csv', 10_000, 'rows', csvJob),
  runCase('attachment', 2, 'MB', fileJob, '--file', 'scan.bin'),
  {
    name: 'approvals',
    usual: 100,
    unit: 'waiting',
    async run(size, time) {
      const job = approvalsJob(size)
      using command = commandOn(job)
      const { waiting } = await time('ask for approvals', () => command.run(job.prompt))
      expectSame((await time('inbox', () => command.json('inbox'))).waiting.length, size, 'The inbox')
      const after = await time('approve one', () => command.json('answer', waiting[0].taskId, 'approve'))
      expectSame(after.waiting.length, size - 1, 'What still waits')
    },
  },
  {
    name: 'records',
    usual: 300,
    unit: 'tasks',
    async run(size, time) {
      using job = await closingJob(size)
      using command = commandOn(job)
      const { json } = command
      const failed = await command.run(job.prompt)
      job.mend()
      const { runId, text } = await time('retry', () => json('retry', failed.runId))
      const fork = await time('fork', () => json('fork', runId, '--at', 'closer'))
      for (const answer of [text, fork.text]) expectSame(answer, job.answer, 'The answer')
      const { tasks } = await time('compare', () => json('compare', failed.runId, fork.runId))
      expectSame(tasks.filter(({ a, b }) => a && b).length, size + 2, 'The number of pairs')
      const file = join(command.dir, 'a.run.jsonl')
      await time('export', () => json('export', failed.runId, file))
      const imported = await time('import', () => json('import', file))
      expectSame((await json('compare', failed.runId, imported.runId)).tasks.length, size + 2, 'The number of tasks')
      expectSame((await time('backup', () => json('backup', 'all.backup'))).runs, 4, 'The number of runs')
    },
  },
  {
    name: 'conversation',
    usual: 20,
    unit: 'turns',
    async run(size, time) {
      using job = await talkJob(size)
      using command = commandOn(job)
      const runId = await prepare(command, job, size)
      const { text } = await time('one more turn', () => command.run(job.prompts[size], '--continue', runId))
      expectSame(text, job.answerAt(size), 'The answer')
    },
  },
]
