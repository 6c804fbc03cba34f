import { sqlTokens } from '../domain/skill-match.ts'

/** What a query does with a column or parameter. `compared`: it needs an order, of numbers, dates or text. */
export type Use = 'number' | 'date' | 'compared' | 'plain'

export interface SqlUsage {
  /** By `nameKey`: how the SQL spells each name, and the most that it asks of it. Parameters keep their ":". */
  names: Map<string, { spelling: string; use: Use }>
  selectsAll: boolean
}

const DEMAND: Use[] = ['plain', 'compared', 'date', 'number']
const NUMBER_FUNCTION = /^(sum|total|avg|round|abs)$/i
const DATE_FUNCTION = /^(date|datetime|julianday|unixepoch)$/i
const BEFORE_STAR = /^(select|distinct|all|,|\.)$/i

/** "Due Date", "due_date" and "DueDate" are one name. */
export function nameKey(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '')
}

/** Read from the neighbouring tokens alone. It decides only how strictly a CSV column is checked, and its spelling. */
export function sqlUsage(sql: string): SqlUsage {
  // "<=" reads as "<", and "invoices.due" as "due".
  const all = sqlTokens(sql)
  const tokens = all.filter(
    (token, i) =>
      !(token === '=' && /^[<>]$/.test(all[i - 1] ?? '')) &&
      (all[i + 1] === '*' || token !== '.') &&
      (all[i + 1] !== '.' || all[i + 2] === '*'),
  )
  const at = (index: number) => tokens[index] ?? ''
  const isArithmetic = (i: number) => /^[-+/]$/.test(at(i)) || (at(i) === '*' && !BEFORE_STAR.test(at(i - 1)))
  const isOrdering = (i: number) =>
    /^([<>]|between)$/i.test(at(i)) && at(i) + at(i + 1) !== '<>' && at(i - 1) + at(i) !== '<>'
  const useAt = (i: number): Use => {
    const caller = at(i - 1) === '(' ? at(i - 2) : ''
    if (at(i + 1) === '(') return 'plain'
    if (DATE_FUNCTION.test(caller) || (/^strftime$/i.test(at(i - 4)) && at(i - 1) === ',')) return 'date'
    if (isArithmetic(i - 1) || isArithmetic(i + 1) || (NUMBER_FUNCTION.test(caller) && /^[,)]$/.test(at(i + 1))))
      return 'number'
    if (
      isOrdering(i + 1) &&
      ((DATE_FUNCTION.test(at(i + 2)) && at(i + 3) === '(') || /^('\d{4}-\d\d|current_date)/i.test(at(i + 2)))
    )
      return 'date'
    return isOrdering(i - 1) || isOrdering(i + 1) || /^(min|max)$/i.test(caller) || /^between$/i.test(at(i - 3))
      ? 'compared'
      : 'plain'
  }
  const names: SqlUsage['names'] = new Map()
  for (const [index, token] of tokens.entries()) {
    if (!/^[\p{L}_"`[:@$]/u.test(token) || /^as$/i.test(at(index - 1)) || at(index + 1) === '(') continue
    const key = /^[:@$]/.test(token) ? `:${token.slice(1)}` : nameKey(token)
    const known = names.get(key) ?? { spelling: token.replace(/^["`[]|["`\]]$/g, ''), use: 'plain' }
    const use = useAt(index)
    names.set(key, DEMAND.indexOf(use) > DEMAND.indexOf(known.use) ? { ...known, use } : known)
  }
  return { names, selectsAll: tokens.some((token, index) => token === '*' && BEFORE_STAR.test(at(index - 1))) }
}
