import { Command, CommanderError, InvalidArgumentError, Option } from 'commander'
import { parseUsd } from '../../agents/domain/money.ts'
import { Refusal } from '../../agents/domain/refusal.ts'
import packageJson from '../../package.json' with { type: 'json' }
import { EXIT, printable } from './terminal.ts'

function usd(text: string): number {
  const nano = parseUsd(text)
  if (nano === undefined) throw new InvalidArgumentError('Give dollars with a decimal point, such as 0.50.')
  return nano
}

function wholeNumber(max: number) {
  return (text: string): number => {
    if (!/^\d+$/.test(text) || Number(text) > max) throw new InvalidArgumentError(`Give a whole number up to ${max}.`)
    return Number(text)
  }
}

function rate(text: string): number {
  if (!(Number(text) > 0 && Number(text) < 1e9)) throw new InvalidArgumentError('Give a number above zero.')
  return Number(text)
}

function idList(text: string): string[] {
  const ids = text.split(/[\s,]+/).filter(Boolean)
  if (ids.length === 0) throw new InvalidArgumentError('Name at least one agent.')
  return ids
}

const collect = (value: string, earlier: string[] = []) => [...earlier, value]

const program = new Command('switchboard')
  .description('A workbench for teams of A2A agents.')
  .version(packageJson.version)
  .option('--data <dir>', 'the data folder (default: SWITCHBOARD_DATA, else the usual one for this system)')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride()

/** Each command's code is loaded only when it runs, and gets its arguments and then all options, the shared ones too. */
function command<Args extends unknown[]>(base: Command, load: () => Promise<(...args: Args) => unknown>): void {
  base.action(async () => {
    await (await load())(...([...base.processedArgs, base.optsWithGlobals()] as Args))
  })
}

const json = () => new Option('--json', 'print only JSON on standard output')
const trust = () => new Option('--trust', 'agree to what the team file wants to load, read and use')
const carrying = (base: Command) =>
  base
    .option('--no-input', 'ask nothing, even at a terminal')
    .option('--save <dir>', 'write the artifacts and files there')
    .addOption(json())
const runs = () => import('./run-commands.ts')
const reports = () => import('./report-commands.ts')

command(program.argument('[team]', 'a team file to open in the workbench'), async () => {
  return (await import('./open-command.ts')).openCommand
})
command(
  carrying(
    program
      .command('run <team> <prompt>')
      .description('run one prompt')
      .option('--agent <id>', "send it to this agent, not to the team's entry")
      .option('--file <path>', 'attach a file; may be repeated', collect)
      .option('--continue <run>', "go on with that run's conversation")
      .option('--max-cost <usd>', "the run's cap, in place of limits.runCost", usd)
      .addOption(trust()),
  ),
  async () => (await runs()).runCommand,
)
command(
  carrying(
    program
      .command('answer <task> <text>')
      .description('answer a waiting task; an approval takes "approve" or "refuse"')
      .option('--edit <text>', 'approve with this text in place of the output')
      .option('--reason <text>', 'why the output is refused'),
  ),
  async () => (await runs()).answerCommand,
)
command(
  carrying(
    program
      .command('resume <run>')
      .description('carry a run on after a crash or a top-up')
      .option('--max-cost <usd>', "the run's new total cap", usd),
  ),
  async () => (await runs()).resumeCommand,
)
command(
  program.command('stop <run>').description('stop a run, whichever process has it').addOption(json()),
  async () => (await runs()).stopCommand,
)
command(
  program
    .command('wallet <team> [agent]')
    .description('show the wallets, or top one up')
    .option('--add <usd>', "add this to the agent's wallet for its current period", usd)
    .addOption(json()),
  async () => (await reports()).walletCommand,
)
command(
  program
    .command('cap')
    .description('show or set the monthly cap on all teams together')
    .argument('[usd]', 'the new cap', usd),
  async () => (await reports()).capCommand,
)
command(
  program
    .command('runs')
    .description('list runs, newest first')
    .option('--limit <n>', 'only the newest n', wholeNumber(1e9))
    .addOption(json()),
  async () => (await reports()).runsCommand,
)
command(
  program.command('log <run>').description("print a run's envelopes").addOption(json()),
  async () => (await reports()).logCommand,
)
command(
  program
    .command('ledger <team>')
    .description('show cost by agent')
    .option('--run <run>', 'of this run only')
    .addOption(new Option('--callers', 'by caller, not by agent').conflicts(['run', 'csv']))
    .addOption(json().conflicts('csv'))
    .option('--csv', 'print CSV'),
  async () => (await reports()).ledgerCommand,
)
command(
  program.command('reprice <team> <run>').description("correct a run's receipts to the prices now in the team file"),
  async () => (await reports()).repriceCommand,
)
command(
  program.command('check <team>').description('check a team file').addOption(json()),
  async () => (await import('./check-command.ts')).checkCommand,
)
command(
  program
    .command('serve [team]')
    .description('serve a team over A2A, and the workbench to a browser')
    .option('--port <n>', 'the port; 0 picks a free one', wholeNumber(65_535))
    .option('--host <host>', 'the address to listen on (default: 127.0.0.1)')
    .option('--grpc-port <n>', 'also serve gRPC, on this port', wholeNumber(65_535))
    .option('--allow-origin <origin>', 'let pages from this origin call the agents; may be repeated', collect)
    .option('--public-url <url>', 'the address to put on cards, where a proxy stands in front')
    .option('--anonymous', 'on loopback, take requests with no token as the caller "anonymous"')
    .option('--no-deduplicate', 'run a message again even if the very same one has come before')
    .option('--private-webhooks', "let callers' webhooks reach private addresses")
    .addOption(trust())
    .addOption(json()),
  async () => (await import('./serve-command.ts')).serveCommand,
)

command(
  program
    .command('card <url>')
    .description("fetch an outside agent's card, and list what is wrong with it")
    .addOption(json()),
  async () => (await import('./card-command.ts')).cardCommand,
)

command(
  program.command('inbox').description('list all that waits for you').addOption(json()),
  async () => (await import('./inbox-command.ts')).inboxCommand,
)

const model = program.command('model').description('manage the built-in model')
const models = () => import('./model-commands.ts')
command(
  model.command('list').description('list the built-in models').addOption(json()),
  async () => (await models()).listModelsCommand,
)
command(model.command('download [id]').description('download one'), async () => (await models()).downloadModelCommand)
command(
  model.command('use <id-or-file>').description('make one, or a GGUF file, your default model'),
  async () => (await models()).useModelCommand,
)
command(
  model.command('remove <id>').description('delete a downloaded one'),
  async () => (await models()).removeModelCommand,
)

const token = program.command('token').description('manage the callers that may reach a served team')
const tokens = () => import('./token-commands.ts')
const withTerms = (base: Command) =>
  base
    .option('--agents <a,b>', 'only these agents (at first: every exposed one)', idList)
    .option('--rate <n>', 'requests a second (at first: no limit)', rate)
    .option('--budget <usd>', 'dollars a day (at first: 5)', usd)
    .option('--admin', 'may change preferred connections')
command(
  withTerms(token.command('add <name>').description("print a new caller's token, once")).addOption(json()),
  async () => (await tokens()).addTokenCommand,
)
command(
  withTerms(token.command('change <name>').description("change a caller's terms")).option('--no-admin'),
  async () => (await tokens()).changeTokenCommand,
)
command(
  token.command('list').description('list the callers').addOption(json()),
  async () => (await tokens()).listTokensCommand,
)
command(
  token.command('revoke <name>').description("revoke a caller's token"),
  async () => (await tokens()).revokeTokenCommand,
)

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage
    return
  }
  if (!(error instanceof Refusal)) throw error
  console.error(printable(error.message))
  process.exitCode = error.code === 'storage' ? EXIT.failed : EXIT.usage
})
