import type { EnvelopeHead, EnvelopeRow, Fact } from '../domain/events.ts'
import { Refusal } from '../domain/refusal.ts'
import { EVENT_COLUMNS, type JournalRow } from './journal.ts'
import type { Store } from './store.ts'

const SUMMARY_LENGTH = 200

export interface WireQuery {
  runId: string
  edge?: { from: string; to: string }
  agent?: string
  taskId?: string
  after?: number
  limit: number
}

/** Reads the journal's envelopes. */
export class Wire {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  list({ runId, edge, agent, taskId, after = 0, limit }: WireQuery): EnvelopeRow[] {
    this.#store.flush()
    const rows = this.#store
      .sql<JournalRow & { envelope: string; sizeBytes: number }>(
        `select ${EVENT_COLUMNS}, octet_length(body) as sizeBytes from journal
         where run_id = @runId and seq > @after and envelope is not null
           and (@taskId is null or task_id = @taskId)
           and (@agent is null or @agent in (envelope ->> 'from', envelope ->> 'to'))
           and (@to is null or task_id in (
             select tasks.id from tasks, json_each(senders) where run_id = @runId and agent = @to and value = @from))
         order by seq limit @limit`,
      )
      .all({ runId, after, limit, taskId, agent, from: edge?.from, to: edge?.to })
    return rows.map(({ fact, envelope, ...row }) => ({
      ...row,
      ...(JSON.parse(envelope) as EnvelopeHead),
      summary: summarize(JSON.parse(fact)).slice(0, SUMMARY_LENGTH),
    }))
  }

  body(seq: number): string {
    const row = this.#store
      .sql<{ body: string }>('select body from journal where seq = ? and envelope is not null')
      .get(seq)
    if (!row) throw new Refusal('not-found', `There is no envelope ${seq}.`)
    return row.body
  }
}

function summarize(fact: Fact): string {
  switch (fact.type) {
    case 'task-opened':
      return fact.request
    case 'task-state':
      return fact.text ? `${fact.state}: ${fact.text}` : fact.state
    case 'answered':
      return fact.answer
    case 'chunk':
      return fact.text || (fact.data === undefined ? '' : JSON.stringify(fact.data))
    case 'wire':
      return fact.summary ?? fact.state ?? ''
    default:
      return ''
  }
}
