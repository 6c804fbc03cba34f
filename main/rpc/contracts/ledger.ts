import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import {
  type Debt,
  GROUPINGS,
  type LedgerPage,
  type ReceiptDetail,
  SORTS,
  type SpendByDay,
  type TypicalCost,
  type WhatIf,
} from '../../../agents/domain/ledger-views.ts'
import { modelSchema } from '../../../agents/domain/model-spec.ts'
import type { LedgerRow, Receipt, RunListing } from '../../../agents/domain/reports.ts'
import { limit } from './fields.ts'

const day = z.iso.date()
const name = z.string()
const filter = z
  .object({
    team: name,
    run: name,
    agent: name,
    model: name,
    owner: name,
    caller: name,
    asker: name,
    from: day,
    to: day,
  })
  .partial()
const view = z.object({
  filter,
  by: z.enum(GROUPINGS),
  sort: z.object({ by: z.enum(SORTS), descending: z.boolean() }).optional(),
})

export const ledgerContract = {
  page: oc.input(view.extend({ offset: z.int().min(0).optional(), limit })).output(type<LedgerPage>()),
  byDay: oc.input(z.object({ filter, by: z.enum(GROUPINGS).exclude(['run', 'day']) })).output(type<SpendByDay>()),
  /** Receipts and corrections, newest first. `before` is the last id of the page before. */
  receiptsOf: oc.input(z.object({ filter, before: z.int().optional(), limit })).output(type<Receipt[]>()),
  receipt: oc.input(z.object({ id: z.int() })).output(type<ReceiptDetail>()),
  debts: oc.input(z.object({ filter })).output(type<Debt[]>()),
  /** Refused with `no-price` if that model has none. */
  whatIf: oc.input(z.object({ filter, model: modelSchema })).output(type<WhatIf>()),
  /** Null until the team has a completed run. */
  typical: oc.input(z.object({ teamId: z.string() })).output(type<TypicalCost | null>()),
  /** The text of a file, in pieces: every line of the view with its total, or every entry behind it. */
  export: oc
    .input(view.extend({ format: z.enum(['csv', 'json']), of: z.enum(['lines', 'entries']) }))
    .output(type<AsyncIteratorObject<string>>()),
  /** The team's latest runs, oldest first, each with its rows. */
  recent: oc.input(z.object({ teamId: z.string(), limit })).output(type<{ run: RunListing; rows: LedgerRow[] }[]>()),
}
