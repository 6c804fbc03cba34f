import { Document, isScalar, type Scalar, visit } from 'yaml'
import type { Json } from '../domain/a2a.ts'

const SHORT_MAPPINGS = new Set<unknown>(['wallet', 'price', 'limits', 'when', 'tables'])
// A block cannot hold these as they are, or would swallow the blank lines after it.
const UNFIT_FOR_BLOCK = /^\s|\n\s*\n$|\n[ \t]+$|[\r\u2028\u2029\u0085\uFEFF]/

export function spellDocument(value: Json, isJson: boolean): string {
  return `${isJson ? JSON.stringify(value, null, 2) : spellBlock(value)}\n`
}

/** New YAML in the style of the examples, with no final line break. */
export function spellBlock(value: Json, indent = 2): string {
  const document = new Document(value, { aliasDuplicateObjects: false })
  visit(document, {
    Seq(key, list) {
      list.flow = key === 'value' && list.items.every((item) => isScalar(item) && !/\s/.test(String(item.value)))
    },
    Map(_, mapping, path) {
      const pair = path.at(-1)
      const key = pair && 'key' in pair && isScalar(pair.key) ? pair.key.value : undefined
      mapping.flow = SHORT_MAPPINGS.has(key) && mapping.items.every((item) => !/\n/.test(String(item.value)))
    },
    Scalar(_, scalar) {
      if (typeof scalar.value !== 'string') return
      if (UNFIT_FOR_BLOCK.test(scalar.value)) scalar.type = 'QUOTE_DOUBLE'
      else if (scalar.value.includes('\n')) scalar.type = 'BLOCK_LITERAL'
    },
  })
  return print(document, indent)
}

/** A value on one line, fit for use inside brackets. A text keeps the quotes of the one that it replaces. */
export function spellInline(value: Json, quotes?: Scalar.Type): string {
  if (typeof value === 'object' && value !== null) {
    if (Array.isArray(value)) return `[${value.map((item) => spellInline(item)).join(', ')}]`
    const pairs = Object.entries(value).map(([key, item]) => `${spellInline(key)}: ${spellInline(item)}`)
    return pairs.length ? `{ ${pairs.join(', ')} }` : '{}'
  }
  if (typeof value !== 'string' || quotes === 'QUOTE_DOUBLE' || /\p{C}/u.test(value)) return JSON.stringify(value)
  if (quotes === 'QUOTE_SINGLE') return `'${value.replaceAll("'", "''")}'`
  return print(new Document([value], { flow: true }), 2).slice(1, -1)
}

function print(document: Document, indent: number): string {
  const options = { indent, lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true }
  return document.toString(options).replace(/\n$/, '')
}
