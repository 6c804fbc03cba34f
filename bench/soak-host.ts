// The process that soak.ts measures: the engine alone, which it sets to work, or the `serve` command, which it calls.
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { openWorkbench } from '../main/open-workbench.ts'

const PLENTY_NANO = 1e13
const [how, dir = ''] = process.argv.slice(2)
const path = join(dir, 'team.json')
const dataDir = join(dir, 'data')

const workbench = openWorkbench({ dataDir })
workbench.settings.set({ monthlyCapNano: PLENTY_NANO })
workbench.teams.consent(path)
const loaded = workbench.teams.load(path)
const token = workbench.callers.add('soak', { dailyBudgetNano: PLENTY_NANO })

process.on('message', async ({ runs, atOnce, agent, state }) => {
  let left = runs
  const user = async () => {
    while (left-- > 0) {
      const run = await workbench.runs.settled(await workbench.runs.start(loaded, { prompt: 'Go', agent }))
      if (run.state !== state) throw new Error(`A run is ${run.state}, and not ${state}`)
    }
  }
  await Promise.all(Array.from({ length: atOnce }, user))
  // This flavour also hands V8's empty pages back, which would else be most of the RSS. They go in the background.
  globalThis.gc?.({ type: 'major', execution: 'sync', flavor: 'last-resort' })
  await sleep(500)
  const { heapUsed, rss } = process.memoryUsage()
  process.send?.({ heapMb: Math.round(heapUsed / 1e5) / 10, rssMb: Math.round(rss / 1e6) })
})
process.on('disconnect', () => process.exit())
process.send?.({ token })

if (how === 'serve') {
  await workbench.close()
  const { serveCommand } = await import('../main/cli/commands/serve.ts')
  await serveCommand(path, { data: dataDir, port: 0, json: true })
  process.exit()
}
