import { useReactFlowStoreApi, useViewportStore } from '@xyflow/react'
import { memo, useEffect, useRef } from 'react'
import { useLiveRun } from '../run/run-store.ts'
import { useCalls } from '../serving/calls-store.ts'
import { useTeam } from '../team/team-store.ts'
import styles from './canvas.module.css'
import { DotPainter } from './dot-painter.ts'

/** The envelopes on their way. They have a surface of their own, since moving one in an edge would repaint the team. */
export const EnvelopeDots = memo(function EnvelopeDots() {
  const surface = useRef<HTMLCanvasElement>(null)
  const { viewportStore } = useReactFlowStoreApi()
  const width = useViewportStore((viewport) => viewport.width)
  const height = useViewportStore((viewport) => viewport.height)

  useEffect(() => {
    const pen = surface.current?.getContext('2d')
    if (!pen) return
    const painter = new DotPainter(pen, () => viewportStore.getState())
    const stops = [
      useLiveRun.subscribe(({ run }, before) => painter.launch(run, before.run)),
      useCalls.subscribe(({ live }, before) => useTeam.getState().past || painter.launch(live, before.live, 'prompt:')),
      () => painter.stop(),
    ]
    return () => {
      for (const stop of stops) stop()
    }
  }, [viewportStore])

  return <canvas ref={surface} className={styles.dots} style={{ width, height }} hidden />
})
