import { exactUsd } from '../../agents/domain/money.ts'
import { messageOf, Refusal } from '../../agents/domain/refusal.ts'
import type { Caller, ServingOptions } from '../../agents/domain/serving.ts'
import { readDollars } from '../ledger/dollars.ts'
import { parseNumber } from '../team/fields.ts'

/** A form's value, or else what is wrong with each of its fields. */
export interface Reading<Draft, Value> {
  value?: Value
  errors: Partial<Record<keyof Draft, string>>
}

function readFields<Value extends object>(readers: { [Key in keyof Value]: () => Value[Key] }): Reading<Value, Value> {
  const value: Partial<Value> = {}
  const errors: Partial<Record<keyof Value, string>> = {}
  for (const key in readers) {
    try {
      value[key] = readers[key]()
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      errors[key] = messageOf(error)
    }
  }
  return Object.keys(errors).length > 0 ? { errors } : { value: value as Value, errors }
}

function refuse(message: string): never {
  throw new Refusal('bad-input', message)
}

export type OptionsDraft = Record<keyof ServingOptions, string>

export function optionsDraft({ port, grpcPort, allowOrigins }: ServingOptions): OptionsDraft {
  return { port: String(port), grpcPort: String(grpcPort ?? ''), allowOrigins: allowOrigins.join('\n') }
}

export function readOptions({ port, grpcPort, allowOrigins }: OptionsDraft): Reading<OptionsDraft, ServingOptions> {
  return readFields<ServingOptions>({
    port: () => readPort(port),
    grpcPort: () => (grpcPort.trim() ? readPort(grpcPort) : undefined),
    allowOrigins: () => [...new Set(allowOrigins.match(/[^\s,]+/g)?.map(readOrigin))],
  })
}

function readPort(text: string): number {
  return /^\d+$/.test(text.trim()) && Number(text) <= 65_535 ? Number(text) : refuse('Give a number from 0 to 65535.')
}

/** People paste a page's whole address, and a browser sends only its origin. */
function readOrigin(text: string): string {
  const url = /^https?:\/\/[^*]+$/i.test(text) ? URL.parse(text) : null
  return url?.origin ?? refuse(`"${text}" is no origin. Write each one out, such as https://app.example.com.`)
}

export interface CallerDraft extends Pick<Caller, 'name' | 'agents' | 'admin'> {
  rate: string
  dailyBudgetNano: string
}

export function callerDraft({ name, agents, admin, rate, dailyBudgetNano }: Caller): CallerDraft {
  return { name, agents, admin, rate: String(rate ?? ''), dailyBudgetNano: exactUsd(dailyBudgetNano) }
}

export function readCaller(draft: CallerDraft): Reading<CallerDraft, Caller> {
  return readFields<Caller>({
    name: () => draft.name.trim() || refuse('Give the caller a name.'),
    agents: () => (draft.agents?.length === 0 ? refuse('Choose at least one agent.') : draft.agents),
    rate: () => {
      const rate = parseNumber(draft.rate)
      if (rate === undefined) return null
      return rate > 0 ? rate : refuse('Give a number above zero, or nothing for no limit.')
    },
    dailyBudgetNano: () => readDollars(draft.dailyBudgetNano, 0),
    admin: () => draft.admin,
  })
}
