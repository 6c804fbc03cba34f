import type { Command } from 'commander'
import { command, json } from './command.ts'
import { wholeNumber } from './values.ts'

const journal = () => import('../commands/journal.ts')
const runFiles = () => import('../commands/run-file.ts')

export function addReviewCommands(program: Command): void {
  program.commandsGroup('Look back:')
  command(
    program
      .command('runs')
      .description('list runs, newest first')
      .option('--limit <n>', 'only the newest n', wholeNumber(1e9))
      .addOption(json()),
    async () => (await journal()).runsCommand,
  )
  command(
    program.command('log <run>').description("print a run's envelopes").addOption(json()),
    async () => (await journal()).logCommand,
  )
  command(
    program
      .command('trace <run>')
      .description('send or print a run as an OpenTelemetry trace')
      .option('--to <url>', "the collector's address")
      .option('--content', 'with prompts and answers'),
    async () => (await journal()).traceCommand,
  )
  command(
    program
      .command('compare <run-a> <run-b>')
      .description('compare two runs: answers, delegations, time and cost')
      .addOption(json()),
    async () => (await import('../commands/compare.ts')).compareCommand,
  )
  command(
    program
      .command('export <run> <file>')
      .description('write a run to one file, without secrets')
      .option('--force', 'replace the file if it exists')
      .addOption(json()),
    async () => (await runFiles()).exportCommand,
  )
  command(
    program.command('import <file>').description('add an exported run, to be looked at only').addOption(json()),
    async () => (await runFiles()).importCommand,
  )
}
