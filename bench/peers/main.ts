// Each peer's file gives `prepare(baseUrl)`, which gives a function from the prompt to the manager's streamed answer.
import { answerParent } from '../rig/child.ts'
import { ANSWER, expectSame, PROMPT, timeJobs } from '../rig/job.ts'

const [file, baseUrl] = process.argv.slice(2)
const ask = (await import(`./${file}.ts`)).prepare(baseUrl)

answerParent({
  time: (runs, atOnce) => timeJobs(runs, atOnce, async () => expectSame(await ask(PROMPT), ANSWER, 'The answer')),
})
