import { useVirtualizer } from '@tanstack/react-virtual'
import { type KeyboardEvent, type ReactNode, useEffect, useId, useLayoutEffect, useRef } from 'react'
import { useStickToBottom } from '../run/use-stick-to-bottom.ts'
import styles from './row-list.module.css'

const ROW_PX = 26

interface RowListProps<Item> {
  label: string
  items: Item[]
  /** The index of the selected item, or -1. */
  selected: number
  /** Start at the end, and stay there as items come. */
  follow: boolean
  /** Stays in view above the rows. */
  head?: ReactNode
  minWidthPx?: number
  onSelect: (item: Item, by: 'pointer' | 'key') => void
  /** Gets the keys that the list has no use for. */
  onKey?: (key: string, item: Item) => void
  children: (item: Item) => ReactNode
}

/** A list of any length with one selected row, which draws only the rows in view. */
export function RowList<Item extends { key: string }>(props: RowListProps<Item>) {
  const { label, items, selected, follow, head, minWidthPx, onSelect, onKey, children } = props
  const id = useId()
  const { scroller, content, stuck } = useStickToBottom(follow)
  const headPx = head ? ROW_PX : 0
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 10,
    paddingStart: headPx,
    scrollPaddingStart: headPx,
  })

  const selectedKey = items[selected]?.key
  // A new selection scrolls; a shift of its index must not.
  useEffect(() => {
    if (selectedKey === undefined) return
    stuck.current = false
    list.scrollToIndex(selected)
  }, [selectedKey])

  // Rows that come in above must not move those in view.
  const firstKey = useRef(items[0]?.key)
  useLayoutEffect(() => {
    const added = items.findIndex(({ key }) => key === firstKey.current)
    if (added > 0) scroller.current?.scrollBy(0, added * ROW_PX)
    firstKey.current = items[0]?.key
  }, [items, scroller])

  function onKeyDown(event: KeyboardEvent) {
    const moves: Record<string, number> = {
      ArrowDown: selected + 1,
      ArrowUp: selected - 1,
      Home: 0,
      End: items.length - 1,
    }
    const to = moves[event.key]
    const item = items[to ?? selected]
    if (to !== undefined) event.preventDefault()
    if (item && to === undefined) onKey?.(event.key, item)
    else if (item) onSelect(item, 'key')
  }

  return (
    <div
      ref={scroller}
      className={styles.list}
      role="listbox"
      aria-label={label}
      aria-activedescendant={selectedKey && `${id}-${selectedKey}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div ref={content} className={styles.rows} style={{ height: list.getTotalSize(), minWidth: minWidthPx }}>
        {head && (
          <div className={styles.head} style={{ height: headPx }} aria-hidden>
            {head}
          </div>
        )}
        {list.getVirtualItems().map(({ index, start }) => {
          const item = items[index]
          return (
            item && (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the keys and the focus
              <div
                key={item.key}
                id={`${id}-${item.key}`}
                role="option"
                aria-selected={index === selected}
                aria-posinset={index + 1}
                aria-setsize={items.length}
                className={styles.row}
                style={{ height: ROW_PX, top: start }}
                onClick={() => onSelect(item, 'pointer')}
              >
                {children(item)}
              </div>
            )
          )
        })}
      </div>
    </div>
  )
}
