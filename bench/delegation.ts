import { PEERS, startModel, startPeer, startSwitchboard } from './rig/contenders.ts'
import { CALLS_A_RUN, expectSame } from './rig/job.ts'
import { figure, inTurn, printTable, printVerdict } from './rig/report.ts'

const WARM_UP_RUNS = 1000
const RUNS = 640
const ROUNDS = 3

await using stack = new AsyncDisposableStack()
const model = stack.use(await startModel())
const contenders = [stack.use(await startSwitchboard(model, 32))]
for (const [name, file] of Object.entries({ ...PEERS, 'Bare HTTP': 'bare-http' })) {
  contenders.push(stack.use(await startPeer(name, file, model)))
}

async function runsASecond({ name, time }, runs, atOnce) {
  const seconds = await time(runs, atOnce)
  expectSame(await model.call('takeCalls'), runs * CALLS_A_RUN, `The number of calls of ${name}`)
  return runs / seconds
}

/** A process that has waited for its turn has gone cold, and some lose more by that than others. */
async function onceWarm(contender, runs, atOnce) {
  await runsASecond(contender, RUNS / 2, 32)
  return runsASecond(contender, runs, atOnce)
}

for (const contender of contenders) await runsASecond(contender, WARM_UP_RUNS, 32)
const single = await inTurn(contenders, ROUNDS, (each) => onceWarm(each, RUNS / 2, 1))
const many = await inTurn(contenders, ROUNDS, (each) => onceWarm(each, RUNS, 32))
expectSame(contenders[0].receipts(), (WARM_UP_RUNS + ROUNDS * RUNS * 2.5) * CALLS_A_RUN, 'The number of receipts')

const rows = contenders.map(({ name }, at) => [
  name,
  { '1 at a time': figure(single[at]), '32 at a time': figure(many[at]) },
])
printTable('A manager asks two workers in turn: runs a second', Object.fromEntries(rows))
for (const [atOnce, [ours, ...others]] of [
  [1, single],
  [32, many],
]) {
  const ratio = ours / Math.max(...others.slice(0, -1))
  printVerdict(`times the fastest peer, ${atOnce} at a time`, ratio, '2', ratio >= 2)
}
