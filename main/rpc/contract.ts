import type { ContractRouterClient } from '@orpc/contract'
import { appContract } from './contracts/app.ts'
import { builtinContract } from './contracts/builtin.ts'
import { callersContract } from './contracts/callers.ts'
import { directoryContract } from './contracts/directory.ts'
import { filesContract } from './contracts/files.ts'
import { inboxContract } from './contracts/inbox.ts'
import { ledgerContract } from './contracts/ledger.ts'
import { modelsContract } from './contracts/models.ts'
import { pagesContract } from './contracts/pages.ts'
import { pricesContract } from './contracts/prices.ts'
import { runFilesContract } from './contracts/run-files.ts'
import { runsContract } from './contracts/runs.ts'
import { servingContract } from './contracts/serving.ts'
import { settingsContract } from './contracts/settings.ts'
import { teamsContract } from './contracts/teams.ts'
import { toolsContract } from './contracts/tools.ts'
import { tracesContract } from './contracts/traces.ts'
import { upkeepContract } from './contracts/upkeep.ts'
import { walletsContract } from './contracts/wallets.ts'
import { wireContract } from './contracts/wire.ts'

/**
 * All that the window can ask of the workbench, over a MessagePort in Electron and a WebSocket in a browser.
 * A refusal arrives as an error whose `code` is the `RefusalCode` and whose `message` is fit to show.
 */
export const contract = {
  app: appContract,
  builtin: builtinContract,
  callers: callersContract,
  directory: directoryContract,
  files: filesContract,
  inbox: inboxContract,
  ledger: ledgerContract,
  models: modelsContract,
  pages: pagesContract,
  prices: pricesContract,
  runFiles: runFilesContract,
  runs: runsContract,
  serving: servingContract,
  settings: settingsContract,
  teams: teamsContract,
  tools: toolsContract,
  traces: tracesContract,
  upkeep: upkeepContract,
  wallets: walletsContract,
  wire: wireContract,
}

export type Api = ContractRouterClient<typeof contract>
export type AppInfo = Awaited<ReturnType<Api['app']['info']>>
