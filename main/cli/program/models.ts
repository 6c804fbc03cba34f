import type { Command } from 'commander'
import { command, json } from './command.ts'

export function addModelCommands(program: Command): void {
  const model = program.command('model').description('manage the built-in model')
  const models = () => import('../commands/model.ts')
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
}
