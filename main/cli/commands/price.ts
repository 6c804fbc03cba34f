import type { Rates } from '../../../agents/domain/cost.ts'
import type { Price } from '../../../agents/domain/model-spec.ts'
import { exactUsd } from '../../../agents/domain/money.ts'
import { formatChange, formatQuote } from '../../../agents/domain/prices.ts'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { refreshPrices } from '../../../agents/prices/refresh.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { print, printJson } from '../terminal.ts'
import { type CommonOptions, withWorkbench } from '../with-workbench.ts'

export function showPriceCommand(model: string, options: CommonOptions): Promise<void> {
  return withWorkbench(options, (workbench) => show(workbench, model, options))
}

export function setPriceCommand(model: string, options: CommonOptions & Price): Promise<void> {
  const { input, cachedInput, cacheWrite, output } = options
  return withWorkbench(options, async (workbench) => {
    await workbench.prices.setOverride(model, { input, cachedInput, cacheWrite, output })
    await show(workbench, model, options)
  })
}

export function unsetPriceCommand(model: string, options: CommonOptions): Promise<void> {
  return withWorkbench(options, async ({ prices }) => {
    prices.unsetOverride(model)
    print(`The override for ${model} is removed.`)
  })
}

export function refreshPricesCommand(options: CommonOptions & { from?: string }): Promise<void> {
  return withWorkbench(options, async (workbench) => {
    const changes = await refreshPrices(workbench, options.from)
    const { date, models } = await workbench.prices.book()
    print(`The catalogue is now of ${date}. Models in it: ${models}.`)
    print(changes.map(formatChange).join('\n') || 'No price changed among the models that you use.')
  })
}

async function show({ prices }: Workbench, model: string, { json }: CommonOptions): Promise<void> {
  const quote = await prices.quote(model)
  const { rates, source, matched, tiers = [] } = quote
  if (!rates) {
    const remedy = `Give it one with: switchboard price set ${model} --input <usd> --output <usd>`
    throw new Refusal('no-price', `No price is known for ${model}. ${remedy}`)
  }
  if (!json) return print(`${model}: ${formatQuote(quote)}\nFrom ${source}.`)
  const above = tiers.map(({ aboveTokens, rates }) => ({ aboveTokens, usdPerMillion: inUsd(rates) }))
  printJson({ model, source, matched, usdPerMillion: inUsd(rates), tiers: above })
}

function inUsd(rates: Rates): Record<string, string> {
  return Object.fromEntries(Object.entries(rates).map(([kind, rate]) => [kind, exactUsd(rate)]))
}
