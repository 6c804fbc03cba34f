/** Numbers as people write them. A cell may read one way with a decimal point and another with a decimal comma. */

interface NumberReadings {
  point?: number
  comma?: number
  currency?: string
}

const MAX_CELL_LENGTH = 48
const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|SEK|NOK|DKK|PLN|BRL|kr\.?|zł`
const WRAPPED = new RegExp(
  String.raw`^([-+]?) ?(${CURRENCY})? ?(-?)([\d.,][\d.,' ]*?(?:[eE][-+]\d+)?) ?(${CURRENCY})?(-?)$`,
  'u',
)
const PLAIN = /^-?(?:0|[1-9]\d{0,14})(\.\d{1,2})?$/
// Groups of three, or India's 12,34,567. More than 15 digits, or a leading zero, make an id.
const POINT =
  /^(0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:[,' ]\d{3}){1,4}|[1-9]\d?(?:,\d\d){1,5},\d{3}|(?=\.))(?:\.(\d+))?([eE][-+]\d+)?$/
const COMMA = /^(0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:[.' ]\d{3}){1,4})(?:,(\d+))?([eE][-+]\d+)?$/

/** Undefined where the cell is no number either way. */
export function readNumber(cell: string): NumberReadings | undefined {
  const plain = PLAIN.exec(cell)
  if (plain) return { point: Number(cell), comma: plain[1] ? undefined : Number(cell) }
  if (cell.length > MAX_CELL_LENGTH || /^\+[\d ]{7,}$/.test(cell)) return undefined
  const text = cell.replace(/\s+/g, ' ').replace(/[−–]/g, '-').replaceAll('’', "'")
  const inBrackets = /^([^\d(]*)\((.*)\)$/.exec(text)
  const match = WRAPPED.exec(inBrackets ? `${inBrackets[1]}${inBrackets[2]}` : text)
  if (!match) return undefined
  const [, sign, before, innerSign, digits = '', after, lastSign] = match
  const factor = inBrackets || sign === '-' || innerSign || lastSign ? -1 : 1
  const [point, comma] = [POINT, COMMA].map((style) => {
    const [found, whole = '', fraction = '0', exponent = ''] = style.exec(digits) ?? []
    return found ? factor * Number(`${whole.replace(/\D/g, '')}.${fraction}${exponent}`) : undefined
  })
  return point === undefined && comma === undefined ? undefined : { point, comma, currency: before ?? after }
}
