import { type Command, InvalidArgumentError, Option } from 'commander'
import { command, json } from './command.ts'
import { wholeNumber } from './values.ts'

const upkeep = () => import('../commands/upkeep.ts')
const version = wholeNumber(Number.MAX_SAFE_INTEGER)

/** The start of a local day. */
function day(text: string): number {
  const date = new Date(`${text}T00:00`)
  if (date.toLocaleDateString('sv') !== text) throw new InvalidArgumentError('Give a day, as 2027-01-31.')
  return date.getTime()
}

export function addUpkeepCommands(program: Command): void {
  program.commandsGroup('Look after your data:')
  command(
    program
      .command('history <team>')
      .description("list the versions of a team's file, show one, or restore one")
      .addOption(new Option('--show <version>', 'print its text').argParser(version).conflicts(['diff', 'restore']))
      .addOption(new Option('--diff <version>', 'print what it changed').argParser(version).conflicts('restore'))
      .option('--restore <version>', 'put its text back in the file, as a new version', version)
      .addOption(json()),
    async () => (await import('../commands/history.ts')).historyCommand,
  )
  command(
    program
      .command('backup <file>')
      .description('copy the database and the teams of the data folder into one file')
      .option('--force', 'replace the file if it exists')
      .addOption(json()),
    async () => (await upkeep()).backupCommand,
  )
  command(
    program
      .command('restore <file>')
      .description('put a backup in place of the database and the teams of the data folder')
      .option('--dry-run', 'only check the backup, and say what would be forgotten')
      .option('--yes', 'go ahead without asking')
      .addOption(json()),
    async () => (await upkeep()).restoreCommand,
  )
  command(
    program
      .command('prune')
      .description('drop the envelopes and model transcripts of old runs; the ledger and the answers stay')
      .addOption(
        new Option('--before <day>', 'of runs that ended before this day').argParser(day).conflicts('olderThan'),
      )
      .option('--older-than <days>', 'of runs that ended more than this many days ago', wholeNumber(36_500))
      .option('--dry-run', 'only say what would go')
      .addOption(json()),
    async () => (await upkeep()).pruneCommand,
  )
}
