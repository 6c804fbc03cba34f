import { formatUsd } from '../../agents/domain/money.ts'
import { WARN_AT, type WalletView } from '../../agents/domain/reports.ts'

export const PERIOD_WORDS = { day: 'today', month: 'this month', total: 'in all' }

/** What to say of a limit from the warning mark on. Holds are left out, or it would flicker with each call. */
export function warningOf(spentNano: number, capNano: number): string | undefined {
  if (spentNano >= capNano) return 'Nothing left'
  return spentNano >= capNano * WARN_AT ? `Running low: ${Math.floor((spentNano / capNano) * 100)}% spent` : undefined
}

export function fundsOf(wallet: WalletView): number {
  return wallet.budgetNano + wallet.addedNano
}

export function describeWallet(wallet: WalletView): string {
  const { spentNano, heldNano, period } = wallet
  const held = heldNano > 0 ? `, and ${formatUsd(heldNano)} held` : ''
  const used = `${formatUsd(spentNano)} of ${formatUsd(fundsOf(wallet))} spent ${PERIOD_WORDS[period]}${held}`
  const warning = warningOf(spentNano, fundsOf(wallet))
  return warning ? `${warning}. ${used}` : used
}
