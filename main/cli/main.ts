import { Command, CommanderError } from 'commander'
import { Refusal } from '../../agents/domain/refusal.ts'
import packageJson from '../../package.json' with { type: 'json' }
import { command, json } from './program/command.ts'
import { addModelCommands } from './program/models.ts'
import { addMoneyCommands } from './program/money.ts'
import { addOutsideCommands } from './program/outside.ts'
import { addReviewCommands } from './program/review.ts'
import { addRunCommands } from './program/running.ts'
import { addUpkeepCommands } from './program/upkeep.ts'
import { EXIT, printable } from './terminal.ts'

const program = new Command('switchboard')
  .description('A workbench for teams of A2A agents.')
  .version(packageJson.version)
  .option('--data <dir>', 'the data folder (default: SWITCHBOARD_DATA, else the usual one for this system)')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride()

command(program.argument('[team]', 'a team file to open in the workbench'), async () => {
  return (await import('./open-command.ts')).openCommand
})
program.commandsGroup('Start here:')
command(
  program
    .command('init [example] [dir]')
    .description('copy an example team into a folder, or list them')
    .addOption(json()),
  async () => (await import('./commands/init.ts')).initCommand,
)
addRunCommands(program)
addReviewCommands(program)
addMoneyCommands(program)
addModelCommands(program)
addOutsideCommands(program)
addUpkeepCommands(program)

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
