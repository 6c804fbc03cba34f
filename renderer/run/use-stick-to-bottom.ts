import { useEffect, useRef } from 'react'

const SLACK_PX = 24

/** Keeps the end of `content` in view as it grows, until the user scrolls up or opens something in it. */
export function useStickToBottom(atFirst = true) {
  const scroller = useRef<HTMLDivElement>(null)
  const content = useRef<HTMLDivElement>(null)
  const stuck = useRef(atFirst)

  useEffect(() => {
    const box = scroller.current
    if (!box || !content.current) return
    let lastTop = box.scrollTop
    const onScroll = () => {
      const atEnd = box.scrollHeight - box.scrollTop - box.clientHeight <= SLACK_PX
      // Growth alone also leaves the end, so only a move upwards lets go.
      if (atEnd || box.scrollTop < lastTop) stuck.current = atEnd
      lastTop = box.scrollTop
    }
    const onClick = ({ target }: MouseEvent) => {
      if (target instanceof Element && target.closest('[aria-expanded="false"]')) stuck.current = false
    }
    const observer = new ResizeObserver(() => {
      if (stuck.current) box.scrollTop = box.scrollHeight
    })
    observer.observe(content.current)
    observer.observe(box)
    const listening = new AbortController()
    box.addEventListener('scroll', onScroll, { signal: listening.signal })
    box.addEventListener('click', onClick, { signal: listening.signal })
    return () => {
      observer.disconnect()
      listening.abort()
    }
  }, [])

  return { scroller, content, stuck }
}
