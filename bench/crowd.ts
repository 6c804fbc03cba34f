import { PEERS, startModel, startPeer, startSwitchboard } from './rig/contenders.ts'
import { CALLS_A_RUN, expectSame } from './rig/job.ts'
import { figure, printTable, printVerdict } from './rig/report.ts'

const RUNS = 1000

await using model = await startModel(30)

/** Each run's answer is checked whole, and the model server checks the workers', so no chunk can be lost unseen. */
async function measure(starting) {
  await using contender = await starting
  const seconds = await contender.time(RUNS, RUNS)
  expectSame(await model.call('takeCalls'), RUNS * CALLS_A_RUN, `The number of calls of ${contender.name}`)
  if (contender.receipts) expectSame(contender.receipts(), RUNS * CALLS_A_RUN, 'The number of receipts')
  return [contender.name, { 'peak MB': figure(await contender.peakMb()), seconds: figure(seconds) }]
}

const rows = [await measure(startSwitchboard(model, RUNS))]
for (const [name, file] of Object.entries(PEERS)) rows.push(await measure(startPeer(name, file, model)))

printTable("1,000 of the manager's runs at once, on a model that paces 30 chunks a second", Object.fromEntries(rows))
const [ours, ...peers] = rows.map(([, row]) => row['peak MB'])
const share = ours / Math.min(...peers)
printVerdict("share of the leanest peer's memory", share, '0.5', share <= 0.5)
