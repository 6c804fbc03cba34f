import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectSame } from '../rig/job.ts'
import { teamText } from './inputs.ts'
import { approvalsJob, closingJob, csvJob, eachJob, fileJob, talkJob } from './teams.ts'
import { labelled, windowOn, written } from './window-steps.ts'

const SCRUBBER = labelled('Replay', ':is([role=slider], [type=range])')

async function teamMenu(app, item) {
  await app.click('[aria-label^="Team:"]')
  await app.press(item)
}

const askCase = (name, usual, unit, jobOf, before = async () => {}) => ({
  name,
  usual,
  unit,
  async run(size, time) {
    const job = jobOf(size)
    await using app = await windowOn(job)
    await time(name, async () => {
      await before(app)
      await app.ask(job.prompt)
      await app.answers(job.answer ?? job.first)
      await app.shows('button', 'Replay this run')
    })
  },
})

async function editTeam(size, time) {
  await using app = await windowOn(csvJob(1))
  const path = join(app.dir, 'wide.yaml')
  writeFileSync(path, teamText(size))
  await app.choose(path)
  await time('open a team file', () => teamMenu(app, 'Open a team file').then(() => app.shows('[data-id=a0]')))
  await time('tidy and save', async () => {
    await app.press('Tidy')
    await written(path, (text) => text.split('position:').length === size + 1)
  })
  await app.click('.react-flow__node[data-id=a0]')
  await app.click(labelled('Inspector', 'label'), 'Name')
  const text = await time('edit and save', async () => {
    await app.type('Scribe')
    return written(path, (text) => text.includes('Scribe'))
  })
  expectSame(text.match(/#/g).length, 2 * size + 1, 'The number of comments')
}

async function approveAll(size, time) {
  const job = approvalsJob(size)
  await using app = await windowOn(job)
  await app.ask(job.prompt)
  await app.shows('body', `${size.toLocaleString('en-US')} outputs to approve`)
  await time('approve all', () => app.press('Approve all').then(() => app.answers(job.first)))
  const [{ runId }] = await app.json('runs')
  job.check((await app.json('resume', runId)).text)
}

async function useRecords(size, time) {
  using job = await closingJob(size)
  await using app = await windowOn(job)
  await app.ask(job.prompt)
  await app.shows('button', 'Retry the run')
  job.mend()
  await time('retry', () => app.press('Retry the run').then(() => app.answers(job.answer)))
  await time('compare', async () => {
    await app.click(labelled('Origin', 'button'), 'Compare')
    await app.shows(labelled('Delegations'), 'Clerk')
  })
  await app.key('Escape')

  await time('load a replay', () => app.press('Replay this run').then(() => app.focus(SCRUBBER)))
  await time('scrub, 20 jumps', async () => {
    for (const key of Array(5).fill(['Home', 'End', 'PageUp', 'Left']).flat()) await app.key(key)
  })
  await app.press('Fork from here')
  await app.shows('button', 'Fork and run')
  await time('fork', async () => {
    await app.press('Fork and run')
    await app.shows(labelled('Origin'), 'A fork')
    await app.answers(job.answer)
  })

  const file = join(app.dir, 'a.run.jsonl')
  await app.choose(file)
  await app.press('History')
  await app.click(labelled('Past runs', 'li:nth-child(3) [aria-label="Replay, compare or export"]'))
  await time('export', () =>
    app.click('[role=menuitem]', 'Export').then(() => written(file, (text) => text.includes('{"end":'))),
  )
  await time('import', async () => {
    await app.upload(labelled('Run file'), file)
    await app.shows(labelled('Past runs'), 'Imported')
  })

  await app.choose(join(app.dir, 'all.backup'))
  await teamMenu(app, 'Data folder')
  await time('backup', () => app.press('Back up…').then(() => app.shows('[role=dialog]', 'Saved 4 runs')))
}

async function talkOn(size, time) {
  using job = await talkJob(size)
  await using app = await windowOn(job, size)
  await app.press('History')
  await app.click(labelled('Past runs', 'li:first-child button:not([aria-haspopup])'))
  await app.click('[role=tab]', 'Run')
  await app.answers(job.answerAt(size - 1))
  await time('one more turn', () => app.ask(job.prompts[size]).then(() => app.answers(job.answerAt(size))))
}

export const windowCases = [
  { name: 'team', usual: 20, unit: 'agents', run: editTeam },
  askCase('each', 1000, 'items', eachJob),
  askCase('csv', 10_000, 'rows', csvJob),
  askCase('attachment', 2, 'MB', fileJob, async (app) => {
    await app.shows('[type=file][multiple]')
    await app.upload('[type=file][multiple]', join(app.dir, 'scan.bin'))
    await app.shows(labelled('Attached files'), 'MB')
  }),
  { name: 'approvals', usual: 100, unit: 'waiting', run: approveAll },
  { name: 'records', usual: 300, unit: 'tasks', run: useRecords },
  { name: 'conversation', usual: 20, unit: 'turns', run: talkOn },
]
