import { type RefObject, useEffect, useRef } from 'react'
import type { EdgeTraffic, RunView } from '../../agents/domain/run-view.ts'
import { reducedMotion } from '../ui/reduced-motion.ts'

export type RunStart = Pick<RunView, 'runId' | 'startedAt'>

const TRAVEL_MS = 700
const GAP_MS = 170
const MAX_DOTS = 40
/** A run that started this recently is news even in its first snapshot; an older one was reopened. */
const FRESH_RUN_MS = 2000

let dotsInFlight = 0

/** Sends a dot along the path when envelopes have passed: forwards for those sent, backwards for those received. */
export function useEnvelopeDots(
  layer: RefObject<SVGGElement | null>,
  path: string,
  run?: RunStart,
  traffic?: EdgeTraffic,
): void {
  const { runId, startedAt = 0 } = run ?? {}
  const seen = useRef({ runId, sent: traffic?.sent ?? 0, received: traffic?.received ?? 0 })
  const launchedAt = useRef({ sent: 0, received: 0 })

  useEffect(() => {
    const now = { runId, sent: traffic?.sent ?? 0, received: traffic?.received ?? 0 }
    const isFresh = Date.now() - startedAt < FRESH_RUN_MS
    const before = seen.current.runId === runId ? seen.current : isFresh ? { sent: 0, received: 0 } : now
    seen.current = now
    for (const way of ['sent', 'received'] as const) {
      if (!layer.current || now[way] <= before[way] || Date.now() - launchedAt.current[way] < GAP_MS) continue
      launchedAt.current[way] = Date.now()
      launch(layer.current, path, way)
    }
  }, [layer, path, traffic, runId, startedAt])
}

function launch(layer: SVGGElement, path: string, way: 'sent' | 'received'): void {
  if (dotsInFlight >= MAX_DOTS || reducedMotion.matches || document.hidden) return
  const dot = document.createElementNS('http://www.w3.org/2000/svg', 'circle')
  dot.setAttribute('r', '3.5')
  dot.dataset.envelope = way
  dot.style.offsetPath = `path("${path}")`
  layer.append(dot)
  dotsInFlight += 1
  const direction = way === 'sent' ? 'normal' : 'reverse'
  dot.animate({ offsetDistance: ['0%', '100%'] }, { duration: TRAVEL_MS, direction, fill: 'both' })
  // A timer, because an animation whose edge has been removed never reports its end.
  setTimeout(() => {
    dot.remove()
    dotsInFlight -= 1
  }, TRAVEL_MS)
}
