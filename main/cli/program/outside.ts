import type { Command } from 'commander'
import { command, json, trust } from './command.ts'
import { collect, idList, rate, usd, wholeNumber } from './values.ts'

export function addOutsideCommands(program: Command): void {
  program.commandsGroup('Work with other programs:')
  command(
    program
      .command('serve [team]')
      .description('serve a team over A2A and MCP, and the workbench to a browser')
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
    async () => (await import('../commands/serve.ts')).serveCommand,
  )

  command(
    program
      .command('mcp <team>')
      .description('serve a team to one MCP client, over standard input and output')
      .option('--settings', 'print the settings to paste into an MCP client, and stop')
      .addOption(trust()),
    async () => (await import('../commands/mcp.ts')).mcpCommand,
  )

  command(
    program
      .command('card <url>')
      .description("fetch an outside agent's card, and list what is wrong with it")
      .addOption(json()),
    async () => (await import('../commands/card.ts')).cardCommand,
  )

  const token = program.command('token').description('manage the callers that may reach a served team')
  const tokens = () => import('../commands/token.ts')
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
}
