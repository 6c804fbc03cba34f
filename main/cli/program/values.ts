import { InvalidArgumentError } from 'commander'
import { parseUsd } from '../../../agents/domain/money.ts'

export function usd(text: string): number {
  const nano = parseUsd(text)
  if (nano === undefined) throw new InvalidArgumentError('Give dollars with a decimal point, such as 0.50.')
  return nano
}

export function wholeNumber(max: number) {
  return (text: string): number => {
    if (!/^\d+$/.test(text) || Number(text) > max) throw new InvalidArgumentError(`Give a whole number up to ${max}.`)
    return Number(text)
  }
}

export function rate(text: string): number {
  if (!(Number(text) > 0 && Number(text) < 1e9)) throw new InvalidArgumentError('Give a number above zero.')
  return Number(text)
}

export function idList(text: string): string[] {
  const ids = text.split(/[\s,]+/).filter(Boolean)
  if (ids.length === 0) throw new InvalidArgumentError('Name at least one agent.')
  return ids
}

export const collect = (value: string, earlier: string[] = []) => [...earlier, value]
