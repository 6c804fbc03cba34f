import { create } from 'zustand'
import { api } from '../api.ts'
import { isOutside } from '../serving/owner-waits.ts'
import { flushTeam, useTeam } from '../team/team-store.ts'
import { showRun, useRun } from './run-store.ts'
import { type Failure, failureOf } from './use-action.ts'

interface ComposerState {
  prompt: string
  starting: boolean
  /** Why the prompt did not start a run. */
  refusal?: Failure
}

export const useComposer = create<ComposerState>(() => ({ prompt: '', starting: false }))

/**
 * Starts a run, as the next turn of the conversation on show unless that is a caller's. The prompt stays in the
 * composer until one has begun.
 */
export async function sendPrompt(prompt: string): Promise<void> {
  if (useComposer.getState().starting || !prompt.trim()) return
  useComposer.setState((state) => ({ prompt: state.prompt || prompt, starting: true, refusal: undefined }))
  try {
    await flushTeam()
    const path = useTeam.getState().file?.path
    if (!path) return
    const { run } = useRun.getState()
    const { runId } = await api.runs.start({ path, prompt, contextId: isOutside(run) ? undefined : run?.contextId })
    if (useTeam.getState().file?.path === path) showRun(runId)
    if (useComposer.getState().prompt === prompt) useComposer.setState({ prompt: '' })
  } catch (error) {
    useComposer.setState({ refusal: failureOf(error) })
  } finally {
    useComposer.setState({ starting: false })
  }
}

export function dismissRefusal(): void {
  useComposer.setState({ refusal: undefined })
}
