import { type KeyboardEvent, type ReactNode, useState } from 'react'
import styles from './charts.module.css'

export interface Bar {
  key: string
  /** All that the bar shows, in words. */
  text: string
  /** Some of it is estimated or unknown. */
  mark?: '≈' | '?'
  current?: boolean
  parts: { key: string; size: number; color: string }[]
  onClick: () => void
}

export const MARKS = { reported: undefined, estimated: '≈', unknown: '?' } as const

export const sizeOf = (bar: Pick<Bar, 'parts'>) => bar.parts.reduce((sum, { size }) => sum + size, 0)

interface BarsProps {
  title: string
  scale?: string
  bars: Bar[]
  slots: number
  children?: ReactNode
}

/** Stacked bars. They are one stop for the Tab key, and the arrow keys move between them. */
export function Bars({ title, scale, bars, slots, children }: BarsProps) {
  const [focusedKey, setFocusedKey] = useState<string>()
  const stop = bars.find(({ key }) => key === focusedKey) ?? bars.at(-1)
  const most = Math.max(1, ...bars.map(sizeOf))
  function move({ key, currentTarget }: KeyboardEvent) {
    const { previousElementSibling, nextElementSibling } = currentTarget
    const next = key === 'ArrowLeft' ? previousElementSibling : key === 'ArrowRight' && nextElementSibling
    if (next instanceof HTMLElement) next.focus()
  }
  return (
    <figure className={styles.chart} aria-label={title}>
      <figcaption>
        <span>{title}</span> <span>{scale}</span>
      </figcaption>
      <div
        className={styles.bars}
        style={{ gridTemplateColumns: `repeat(${slots}, minmax(0, 1fr))`, columnGap: `min(6px, ${20 / slots}%)` }}
      >
        {bars.map((bar) => (
          <button
            key={bar.key}
            type="button"
            className={styles.bar}
            title={bar.text}
            aria-label={bar.text}
            aria-current={bar.current || undefined}
            tabIndex={bar === stop ? 0 : -1}
            onFocus={() => setFocusedKey(bar.key)}
            onKeyDown={move}
            onClick={bar.onClick}
          >
            {bar.parts
              .filter(({ size }) => size > 0)
              .map(({ key, size, color }) => (
                <span key={key} style={{ height: `${(100 * size) / most}%`, background: color }} />
              ))}
            {bar.mark && <b>{bar.mark}</b>}
          </button>
        ))}
        {bars.length === 0 && <p>Each run adds a bar.</p>}
      </div>
      {children}
    </figure>
  )
}

export function Legend({ items }: { items: { key: string; name: string; color: string }[] }) {
  return (
    <ul className={styles.legend} aria-label="Colours">
      {items.map(({ key, name, color }) => (
        <li key={key}>
          <i style={{ background: color }} />
          {name}
        </li>
      ))}
    </ul>
  )
}
