import type { JsonObject } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import { readDate } from './csv-dates.ts'
import { readNumber } from './csv-numbers.ts'
import type { SqlUsage, Use } from './sql-usage.ts'

/** The input as values to bind. `ordersText`: the SQL puts a text column in order, so `name > :from` may take words. */
export function queryParameters({ names }: SqlUsage, input: JsonObject, ordersText: boolean): object {
  const bound = [...names].flatMap(([key, { use }]): [string, unknown][] => {
    if (!key.startsWith(':')) return []
    const name = key.slice(1)
    const value = Object.hasOwn(input, name) ? input[name] : undefined
    if (value === undefined) throw new Refusal('skill-failed', `The query needs :${name}. Add it to the input.`)
    const isWords = typeof value === 'string' && use !== 'text'
    const typed = isWords ? readWords(name, value.normalize('NFC'), use, ordersText) : value
    // As a plain number, 5 would be bound as 5.0 and differ from the text "5".
    if (typeof typed === 'boolean' || Number.isSafeInteger(typed)) return [[name, BigInt(Number(typed))]]
    return [[name, typeof typed === 'object' && typed !== null ? JSON.stringify(typed) : typed]]
  })
  return Object.fromEntries(bound)
}

/** Words from a message are text, and SQLite ranks any text above every number: `sum(amount) > '5'` is never true. */
function readWords(name: string, text: string, use: Use, ordersText: boolean): string | number {
  if (use === 'named' && /^(0|-?[1-9]\d{0,14})$/.test(text)) return Number(text)
  const refuse = (fault: string) => new Refusal('skill-failed', `"${text.slice(0, 60)}" for {${name}} ${fault}.`)
  const number = use === 'named' || use === 'date' ? undefined : readNumber(text)
  const date = readDate(text, use === 'date')
  if (date?.dayFirst && date.monthFirst && date.dayFirst !== date.monthFirst) {
    throw refuse(`could be ${date.dayFirst} or ${date.monthFirst}. Write it as one of those`)
  }
  if (use === 'number' && !number) throw refuse('is not a number. Write it like 1234.50')
  if (use === 'date' && !date && text !== 'now') throw refuse('is not a date. Write it like 2024-12-31')
  if (use === 'compared' && !number && !date && !ordersText && !/^\d{4}-\d\d$/.test(text)) {
    throw refuse('is not a number or a date. Write it like 1234.50 or 2024-12-31')
  }
  return number?.point ?? number?.comma ?? date?.dayFirst ?? date?.monthFirst ?? text
}
