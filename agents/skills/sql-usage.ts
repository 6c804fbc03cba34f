import { sqlTokens } from '../domain/skill-match.ts'

/** What a query does with a column or parameter, least demanding first. `text`: it is cast, so it stays as typed. */
const USES = ['named', 'compared', 'date', 'number', 'text'] as const
export type Use = (typeof USES)[number]

export interface SqlUsage {
  /** By `nameKey`: how the SQL spells each name, and the most that it asks of it. Parameters keep their ":". */
  names: Map<string, { spelling: string; use: Use }>
  selectsAll: boolean
}

const NUMBER_FUNCTION = /^(sum|total|avg|round|abs)$/i
const DATE_FUNCTION = /^(date|datetime|julianday|unixepoch)$/i
const DATE_LITERAL = /^('\d{4}-\d\d|current_date)/i
const ORDERING = /^([<>]=?|between)$/i
const BEFORE_STAR = /^(select|distinct|all|,)$/i
// These can name a column only in quotes.
const RESERVED = /^(all|and|as|case|from|group|in|is|join|limit|not|on|or|order|select|then|when|where)$/i

/** "Due Date", "due_date" and "DueDate" are one name. */
export function nameKey(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '')
}

/** Read from the neighbouring tokens alone. It decides only how strictly a CSV column is checked, and its spelling. */
export function sqlUsage(sql: string): SqlUsage {
  // "invoices.due" reads as "due".
  const tokens = sqlTokens(sql).filter((token, index, all) => token !== '.' && all[index + 1] !== '.')
  const names: SqlUsage['names'] = new Map()
  let selectsAll = false
  for (const [index, token] of tokens.entries()) {
    const near = (offset: number) => tokens[index + offset] ?? ''
    selectsAll ||= token === '*' && BEFORE_STAR.test(near(-1))
    if (!/^[\p{L}_"`[:@$]/u.test(token) || RESERVED.test(token) || /^as$/i.test(near(-1)) || near(1) === '(') continue
    const key = /^[:@$]/.test(token) ? `:${token.slice(1)}` : nameKey(token)
    const known = names.get(key) ?? { spelling: token.replace(/^["`[]|["`\]]$/g, ''), use: 'named' }
    const use = useAmong(near)
    names.set(key, USES.indexOf(use) > USES.indexOf(known.use) ? { ...known, use } : known)
  }
  return { names, selectsAll }
}

function useAmong(near: (offset: number) => string): Use {
  const caller = near(-1) === '(' ? near(-2) : ''
  const isArithmetic = (at: number) => /^[-+/]$/.test(near(at)) || (near(at) === '*' && !BEFORE_STAR.test(near(at - 1)))
  if (/^cast$/i.test(caller) && /^text$/i.test(near(2))) return 'text'
  if (DATE_FUNCTION.test(caller) || (/^strftime$/i.test(near(-4)) && near(-1) === ',')) return 'date'
  if (isArithmetic(-1) || isArithmetic(1) || (NUMBER_FUNCTION.test(caller) && /^[,)]$/.test(near(1)))) return 'number'
  const isDateNext = (DATE_FUNCTION.test(near(2)) && near(3) === '(') || DATE_LITERAL.test(near(2))
  if (ORDERING.test(near(1))) return isDateNext ? 'date' : 'compared'
  return ORDERING.test(near(-1)) || /^(min|max)$/i.test(caller) || /^between$/i.test(near(-3)) ? 'compared' : 'named'
}
