import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { WalletView } from '../../../agents/domain/reports.ts'
import { nano, path } from './fields.ts'

export const walletsContract = {
  list: oc.input(path).output(type<WalletView[]>()),
  /** Adds to the wallet's current period. A waiting run goes on with `runs.resume`. */
  topUp: oc.input(path.extend({ agent: z.string(), amountNano: nano.min(1) })).output(type<void>()),
  /** Moves unspent budget between two agents of a team, for their current periods. */
  transfer: oc.input(path.extend({ from: z.string(), to: z.string(), amountNano: nano.min(1) })).output(type<void>()),
  /** What all teams together have spent this month. */
  folder: oc.output(type<{ spentNano: number; capNano: number }>()),
}
