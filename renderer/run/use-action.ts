import { useRef, useState } from 'react'
import { messageOf } from '../../agents/domain/refusal.ts'

export interface Failure {
  /** A `RefusalCode`, where the workbench refused. */
  code?: string
  message: string
}

export function failureOf(error: unknown): Failure {
  return { code: error instanceof Error && 'code' in error ? String(error.code) : undefined, message: messageOf(error) }
}

/** Runs one action at a time, so that a double click does it once, and keeps its failure for display. */
export function useAction() {
  const running = useRef(false)
  const [busy, setBusy] = useState(false)
  const [failure, setFailure] = useState<Failure>()

  async function act(action: () => Promise<unknown>): Promise<void> {
    if (running.current) return
    running.current = true
    setBusy(true)
    setFailure(undefined)
    try {
      await action()
    } catch (error) {
      setFailure(failureOf(error))
    } finally {
      running.current = false
      setBusy(false)
    }
  }

  return { act, busy, failure, clear: () => setFailure(undefined) }
}
