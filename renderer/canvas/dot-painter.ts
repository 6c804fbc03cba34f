import type { RunView } from '../../agents/domain/run-view.ts'
import { reducedMotion } from '../ui/reduced-motion.ts'

const TRAVEL_MS = 700
const GAP_MS = 170
const MAX_DOTS = 240
/** More than these move on every other frame, which leaves the time to what the user is doing. */
const FEW_DOTS = 40
const CROWD_FRAME_MS = 30
const RADIUS = 3.5
const LEAST_RADIUS_PX = 1.5
const LEGS = 16
/** Measuring a line is slow, so a burst on hundreds of them is spread over several frames. */
const MEASURED_A_FRAME = 3
/** A run that started this recently is news even in its first snapshot; an older one was reopened. */
const FRESH_RUN_MS = 2000

interface Viewport {
  width: number
  height: number
  transform: [x: number, y: number, zoom: number]
}

interface Dot {
  edgeKey: string
  way: 'sent' | 'received'
  launchedAt: number
  stops?: DOMPoint[]
}

export const lineIdOf = (edgeKey: string) => `line:${edgeKey}`

/** Sends a dot along an edge when envelopes have passed: forwards for those sent, backwards for those received. */
export class DotPainter {
  readonly #pen: CanvasRenderingContext2D
  readonly #viewport: () => Viewport
  readonly #launchedAt = { sent: new Map<string, number>(), received: new Map<string, number>() }
  readonly #measured = new WeakMap<Element, { shape: string | null; stops: DOMPoint[] }>()
  #dots: Dot[] = []
  #frame = 0
  #paintedAt = 0

  constructor(pen: CanvasRenderingContext2D, viewport: () => Viewport) {
    this.#pen = pen
    this.#viewport = viewport
  }

  launch(run: RunView | null, before: RunView | null, keyPrefix = ''): void {
    if (!run || run === before || reducedMotion.matches || document.hidden) return
    const isSameRun = before?.runId === run.runId
    if (!isSameRun && Date.now() - run.startedAt > FRESH_RUN_MS) return
    const now = performance.now()
    for (const [edgeKey, traffic] of Object.entries(run.edges)) {
      const old = isSameRun ? before.edges[edgeKey] : undefined
      if (old === traffic || !edgeKey.startsWith(keyPrefix)) continue
      // The more dots there are, the wider their gaps, so that every busy edge keeps some.
      const gapMs = this.#dots.length < MAX_DOTS / 2 ? GAP_MS : TRAVEL_MS
      for (const way of ['sent', 'received'] as const) {
        const isDue = now - (this.#launchedAt[way].get(edgeKey) ?? -Infinity) >= gapMs
        if (!isDue || traffic[way] <= (old?.[way] ?? 0) || this.#dots.length >= MAX_DOTS) continue
        this.#launchedAt[way].set(edgeKey, now)
        this.#dots.push({ edgeKey, way, launchedAt: now })
      }
    }
    if (this.#dots.length > 0) this.#frame ||= requestAnimationFrame(this.#paint)
  }

  stop(): void {
    cancelAnimationFrame(this.#frame)
  }

  readonly #paint = (now: number): void => {
    const pen = this.#pen
    this.#dots = this.#dots.filter(({ launchedAt }) => now - launchedAt < TRAVEL_MS)
    const isOver = this.#dots.length === 0
    this.#frame = isOver ? 0 : requestAnimationFrame(this.#paint)
    if (pen.canvas.hidden !== isOver) pen.canvas.hidden = isOver
    if (isOver || (this.#dots.length > FEW_DOTS && now - this.#paintedAt < CROWD_FRAME_MS)) return
    this.#paintedAt = now
    this.#findLines()
    const zoom = this.#clear()
    const radius = Math.max(RADIUS, LEAST_RADIUS_PX / zoom)
    for (const { way, launchedAt, stops } of this.#dots) {
      const share = Math.max(0, now - launchedAt) / TRAVEL_MS
      const legs = LEGS * (way === 'sent' ? share : 1 - share)
      const [from, to] = [stops?.[Math.floor(legs)], stops?.[Math.ceil(legs)]]
      if (!from || !to) continue
      pen.beginPath()
      pen.arc(from.x + (to.x - from.x) * (legs % 1), from.y + (to.y - from.y) * (legs % 1), radius, 0, 2 * Math.PI)
      pen.fill()
    }
  }

  /** Leaves the pen in the team's coordinates, and gives their zoom. */
  #clear(): number {
    const pen = this.#pen
    const { width, height, transform } = this.#viewport()
    const [x, y, zoom] = transform
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) }
    if (pen.canvas.width !== size.width || pen.canvas.height !== size.height) Object.assign(pen.canvas, size)
    pen.reset()
    pen.fillStyle = getComputedStyle(pen.canvas).color
    pen.scale(devicePixelRatio, devicePixelRatio)
    pen.transform(zoom, 0, 0, zoom, x, y)
    return zoom
  }

  #findLines(): void {
    let left = MEASURED_A_FRAME
    for (const dot of this.#dots) {
      const line = dot.stops ? null : document.getElementById(lineIdOf(dot.edgeKey))
      if (!(line instanceof SVGPathElement)) continue
      const shape = line.getAttribute('d')
      const known = this.#measured.get(line)
      if (known?.shape === shape) dot.stops = known.stops
      else if (left-- > 0) {
        const length = line.getTotalLength()
        dot.stops = Array.from({ length: LEGS + 1 }, (_, leg) => line.getPointAtLength((length * leg) / LEGS))
        this.#measured.set(line, { shape, stops: dot.stops })
      }
    }
  }
}
