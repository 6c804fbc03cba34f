import type { Command } from 'commander'
import { command, json } from './command.ts'

const runFiles = () => import('../commands/run-file.ts')

export function addReviewCommands(program: Command): void {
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
