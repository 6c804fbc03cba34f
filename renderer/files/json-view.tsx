import { Fragment, type ReactNode, useState } from 'react'
import { isJsonObject, type Json, type JsonObject } from '../../agents/domain/a2a.ts'
import { LongWords } from '../run/long-words.tsx'
import { clip, formatCount } from '../run/wording.ts'
import { Button } from '../ui/button.tsx'
import styles from './json-view.module.css'

const FIRST_ITEMS = 25
const MORE_ITEMS = 200
const MOST_COLUMNS = 12
const DEEPEST = 4

const isScalar = (value: Json) => typeof value !== 'object' || value === null
const isRow = (value: Json): value is JsonObject => isJsonObject(value) && Object.values(value).every(isScalar)

export function Source({ text }: { text: string }) {
  return (
    <pre className={styles.source}>
      <LongWords text={text} />
    </pre>
  )
}

/** JSON as a person reads it: records as a table, a list as a list, and fields beside their names. */
export function JsonView({ data, depth = 0 }: { data: Json; depth?: number }): ReactNode {
  if (isScalar(data)) return <LongWords text={clip(String(data))} />
  if (Object.keys(data).length === 0) return <span className={styles.none}>none</span>
  if (depth === DEEPEST) return <Source text={clip(JSON.stringify(data))} />
  if (!Array.isArray(data)) return <Paged items={Object.entries(data)} show={(fields) => fieldList(fields, depth)} />
  if (data.every(isRow)) {
    const columns = [...new Set(data.flatMap(Object.keys))]
    if (columns.length > 0 && columns.length <= MOST_COLUMNS)
      return <Paged items={data} show={(rows) => table(columns, rows)} />
  }
  return <Paged items={data} show={(items) => itemList(items, depth)} />
}

export function Paged<Item>({ items, show }: { items: Item[]; show: (first: Item[]) => ReactNode }) {
  const [shown, setShown] = useState(FIRST_ITEMS)
  return (
    <div className={styles.data}>
      {show(items.slice(0, shown))}
      {items.length > shown && (
        <Button variant="ghost" size="small" onClick={() => setShown(shown + MORE_ITEMS)}>
          Show more ({formatCount(items.length - shown)} left)
        </Button>
      )}
    </div>
  )
}

function fieldList(fields: [string, Json][], depth: number) {
  return (
    <dl className={styles.fields}>
      {fields.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{clip(name, 200)}</dt>
          <dd data-nested={(!isScalar(value) && Object.keys(value).length > 0) || undefined}>
            <JsonView data={value} depth={depth + 1} />
          </dd>
        </Fragment>
      ))}
    </dl>
  )
}

function itemList(items: Json[], depth: number) {
  return (
    <ol className={styles.items}>
      {items.map((item, index) => (
        <li key={index}>
          <JsonView data={item} depth={depth + 1} />
        </li>
      ))}
    </ol>
  )
}

function table(columns: string[], rows: JsonObject[]) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach all of it
    <div className={styles.table} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column}>{clip(column, 200)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map((column) => (
                <td key={column}>{Object.hasOwn(row, column) && <JsonView data={row[column] ?? null} />}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
