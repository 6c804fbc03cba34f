import type { Command } from 'commander'
import { command, json, trust } from './command.ts'
import { collect, usd, wholeNumber } from './values.ts'

const carrying = (base: Command) =>
  base
    .option('--no-input', 'ask nothing, even at a terminal')
    .option('--save <dir>', 'write the artifacts and files there')
    .addOption(json())
const runs = () => import('../commands/run.ts')

export function addRunCommands(program: Command): void {
  command(
    carrying(
      program
        .command('run <team> <prompt>')
        .description('give a team a prompt, and print its answer and cost')
        .option('--agent <id>', "send it to this agent, not to the team's entry")
        .option('--file <path>', 'attach a file; may be repeated', collect)
        .option('--continue <run>', "go on with that run's conversation")
        .option('--max-cost <usd>', "the run's cap, in place of limits.runCost", usd)
        .addOption(trust()),
    ),
    async () => (await runs()).runCommand,
  )
  command(
    program
      .command('check <team>')
      .description('find the mistakes in a team file, without running it')
      .addOption(json()),
    async () => (await import('../commands/check.ts')).checkCommand,
  )

  program.commandsGroup('Carry a run on:')
  command(
    carrying(
      program
        .command('answer <task> <text>')
        .description('answer a waiting task; an approval takes "approve" or "refuse"')
        .option('--edit <text>', 'approve with this text in place of the output')
        .option('--reason <text>', 'why the output is refused')
        .option('--turn <n>', 'only if the task still waits for what was printed with this number', wholeNumber(1e9)),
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
    carrying(
      program
        .command('fork <run>')
        .description('do a run again from one agent on; what came before is reused free')
        .option('--at <agent>', "the agent whose last task is forked, or a task's id (default: the first task)")
        .option('--step <n>', "keep the task's steps before its nth (default: it starts over)", wholeNumber(1e6))
        .option('--message <text>', "in place of the task's message")
        .option('--instructions <text>', "in place of the agent's instructions")
        .option('--model <name>', "a key of the team's models, provider/id, or default")
        .option('--current', "use today's settings from the team file")
        .option('--max-cost <usd>', "the new run's cap", usd)
        .addOption(trust()),
    ),
    async () => (await import('../commands/fork.ts')).forkCommand,
  )
  command(
    carrying(
      program
        .command('retry <run>')
        .description("try a failed or stopped run again from where it went wrong, with today's settings")
        .option('--at <agent>', "the agent whose last failed task is retried, or a task's id")
        .option('--max-cost <usd>', "the new run's cap", usd)
        .addOption(trust()),
    ),
    async () => (await import('../commands/fork.ts')).retryCommand,
  )
  command(
    program.command('stop <run>').description('stop a run, whichever process has it').addOption(json()),
    async () => (await runs()).stopCommand,
  )
  command(
    program.command('inbox').description('list all that waits for you').addOption(json()),
    async () => (await import('../commands/inbox.ts')).inboxCommand,
  )
}
