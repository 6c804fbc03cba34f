import type { Json, JsonObject } from '../domain/a2a.ts'

const MAX_ROWS_SHOWN = 100
const MAX_CELL_LENGTH = 500

/** For people and models to read. The data part beside it is never clipped. */
export function markdownTable(columns: string[], rows: JsonObject[]): string {
  if (rows.length === 0) return 'No rows match.'
  const shown = rows.slice(0, MAX_ROWS_SHOWN).map((row) => columns.map((name) => row[name] ?? ''))
  const isFigure = (index: number) => shown.every((row) => /^[-$€£]*[\d,.]*$/.test(String(row[index])))
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`
  const table = [
    line(columns.map(cell)),
    line(columns.map((_, index) => (isFigure(index) ? '---:' : '---'))),
    ...shown.map((row) => line(row.map(cell))),
  ].join('\n')
  const notes = []
  if (rows.length > shown.length) notes.push(`Showing the first ${shown.length} of ${rows.length} rows.`)
  if (shown.flat().some((value) => String(value).length > MAX_CELL_LENGTH)) notes.push('Long values are cut short.')
  return notes.length ? `${table}\n\n${notes.join(' ')} The data part has everything.` : table
}

function cell(value: Json): string {
  const text = String(value)
  const clipped = text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH).toWellFormed()}…` : text
  // An underscore inside a word, or an ampersand that starts no entity, means nothing to Markdown.
  return clipped
    .replace(/[\\|`*[\]<>~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
    .replace(/[\r\n]+/g, ' ')
}
