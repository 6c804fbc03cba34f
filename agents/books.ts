import { setImmediate } from 'node:timers/promises'
import type { LedgerFilter, ReceiptDetail, WhatIf } from './domain/ledger-views.ts'
import type { PriceQuote } from './domain/prices.ts'
import { Refusal } from './domain/refusal.ts'
import type { WalletView } from './domain/reports.ts'
import type { LoadedTeam } from './domain/team-file.ts'
import { walletOf } from './ledger/accounts.ts'
import { correctRun } from './ledger/corrections.ts'
import type { ExportQuery } from './ledger/export.ts'
import type { Ledger } from './ledger/ledger.ts'
import type { Reports } from './ledger/reports.ts'
import { verify } from './ledger/verify.ts'
import type { Meter } from './models/meter.ts'
import { resolveModel } from './models/resolve-model.ts'
import type { Journal } from './store/journal.ts'
import type { SettingsTable } from './store/settings.ts'
import type { Store } from './store/store.ts'
import type { RunTable } from './tasks/run-table.ts'

interface Parts {
  store: Store
  journal: Journal
  ledger: Ledger
  reports: Reports
  runs: RunTable
  meter: Meter
  settings: SettingsTable
}

/** The money, as its owner reads and mends it. */
export class Books {
  readonly reports: Reports
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.reports = parts.reports
    this.#parts = parts
  }

  wallets(loaded: LoadedTeam): WalletView[] {
    return Object.keys(loaded.team.agents).map((agent) => this.#parts.ledger.wallet(walletOf(loaded, agent)))
  }

  folder(): { spentNano: number; capNano: number } {
    return { spentNano: this.#parts.ledger.spentThisMonth(), capNano: this.#parts.settings.get().monthlyCapNano }
  }

  async topUp(loaded: LoadedTeam, agent: string, amountNano: number): Promise<void> {
    if (amountNano <= 0) throw new Refusal('bad-input', 'A top-up must be more than zero.')
    this.#parts.ledger.topUp(walletOf(loaded, agent), amountNano)
    await this.#parts.store.committed()
  }

  async transfer(loaded: LoadedTeam, from: string, to: string, amountNano: number): Promise<void> {
    if (amountNano <= 0 || from === to)
      throw new Refusal('bad-input', 'Move more than zero, from one wallet to another.')
    this.#parts.ledger.transfer(walletOf(loaded, from), walletOf(loaded, to), amountNano)
    await this.#parts.store.committed()
  }

  receipt(id: number): ReceiptDetail {
    return this.reports.entries.receipt(id, this.#parts.ledger.transcripts)
  }

  whatIf(filter: LedgerFilter, model: string, { rates, tiers = [], matched }: PriceQuote): WhatIf {
    if (!rates) {
      const remedy = 'Check its name, or give it a price (dollars per million tokens).'
      throw new Refusal('no-price', `No price is known for "${model}". ${remedy}`)
    }
    const ratesFor = (tokens: number) => tiers.findLast(({ aboveTokens }) => tokens > aboveTokens)?.rates ?? rates
    return { matched, ...this.reports.whatIf(filter, ratesFor) }
  }

  /** The text of a file. Runs go on between its pieces. */
  async *export(query: ExportQuery): AsyncGenerator<string> {
    const { exportLedger } = await import('./ledger/export.ts')
    for (const piece of exportLedger(this.reports, query)) {
      if (piece) yield piece
      await setImmediate()
    }
  }

  /** Every way in which the books differ from their entries. None, if all is well. */
  verify(): string[] {
    return verify(this.#parts.store, this.reports.entries)
  }

  /** Corrects a run's receipts to the prices that its team's models have now. Returns the change in its cost. */
  async reprice(loaded: LoadedTeam, runId: string): Promise<number> {
    const { store, journal, ledger, meter, runs, settings } = this.#parts
    const { teamId } = runs.get(runId)
    if (teamId !== loaded.id) throw new Refusal('bad-input', `Run ${runId} belongs to the team ${teamId}.`)
    let changeNano = 0
    for (const { agent, spend } of this.reports.byAgent({ teamId, runId })) {
      const spec = spend.calls > 0 && Object.hasOwn(loaded.team.agents, agent) && resolveModel(loaded, agent, settings)
      const tariff = spec && (await meter.tariff(spec))
      if (!spec || !tariff) continue
      changeNano += correctRun({ store, journal, entries: ledger.entries }, { runId, agent, model: spec.id }, tariff)
    }
    await store.committed()
    return changeNano
  }
}
