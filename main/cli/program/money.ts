import { type Command, Option } from 'commander'
import { GROUPINGS } from '../../../agents/domain/ledger-views.ts'
import { command, json } from './command.ts'
import { usd } from './values.ts'

const money = () => import('../commands/money.ts')
const prices = () => import('../commands/price.ts')
const rate = (text: string) => usd(text) / 1e9

export function addMoneyCommands(program: Command): void {
  program.commandsGroup('Money and models:')
  command(
    program
      .command('wallet <team> [agent]')
      .description('show the wallets, top one up, or move budget between two')
      .option('--add <usd>', "add this to the agent's wallet for its current period", usd)
      .addOption(
        new Option('--move <usd>', "move this from the agent's wallet to another").argParser(usd).conflicts('add'),
      )
      .option('--to <agent>', 'the agent that gets it')
      .addOption(json()),
    async () => (await money()).walletCommand,
  )
  command(
    program
      .command('cap')
      .description('show or set the monthly cap on all teams together')
      .argument('[usd]', 'the new cap', usd),
    async () => (await money()).capCommand,
  )
  command(
    program
      .command('ledger [team]')
      .description('show what was spent')
      .addOption(new Option('--by <grouping>', 'group by this, not by agent').choices(GROUPINGS))
      .option('--from <day>', 'from this day, as 2027-01-31')
      .option('--to <day>', 'up to and with this day')
      .option('--run <run>', 'of this run only')
      .option('--entries', 'every entry, not their sums')
      .option('--what-if <model>', "estimate the cost on one of the team's models, or on provider/id")
      .option('--debts', 'what each owner owes another through fees')
      .option('--verify', 'recompute every balance from the entries')
      .addOption(json().conflicts('csv'))
      .option('--csv', 'print CSV'),
    async () => (await import('../commands/ledger.ts')).ledgerCommand,
  )
  command(
    program.command('reprice <team> <run>').description("correct a run's receipts to the prices now in the team file"),
    async () => (await money()).repriceCommand,
  )

  const price = program
    .command('price')
    .description('look at and override the prices of models, each named as provider/id')
  command(
    price.command('show <model>').description("show a model's price, and where it comes from").addOption(json()),
    async () => (await prices()).showPriceCommand,
  )
  command(
    price
      .command('set <model>')
      .description('override its price, in dollars per million tokens')
      .requiredOption('--input <usd>', 'for input', rate)
      .requiredOption('--output <usd>', 'for output', rate)
      .option('--cached-input <usd>', 'for input read from the cache', rate)
      .option('--cache-write <usd>', 'for input written to it', rate),
    async () => (await prices()).setPriceCommand,
  )
  command(
    price.command('unset <model>').description('remove the override'),
    async () => (await prices()).unsetPriceCommand,
  )
  command(
    price.command('refresh').description('download the latest catalogue').option('--from <url>', 'from this address'),
    async () => (await prices()).refreshPricesCommand,
  )
}
