import { create } from 'zustand'
import { api } from '../api.ts'
import { detach, useAttachments } from '../files/attachment-store.ts'
import { isOutside } from '../serving/owner-waits.ts'
import { showRightTab } from '../shell/selection.ts'
import { flushTeam, useTeam } from '../team/team-store.ts'
import { showRun, useRun } from './run-store.ts'
import { type Failure, failureOf } from './use-action.ts'

interface ComposerState {
  prompt: string
  starting: boolean
  /** The agent that prompts go to, to work alone, in place of the team. */
  alone?: string
  /** Why the prompt did not start a run. */
  refusal?: Failure
}

export const useComposer = create<ComposerState>(() => ({ prompt: '', starting: false }))

/**
 * Starts a run, as the next turn of the conversation on show unless that is a caller's. The prompt stays in the
 * composer until one has begun.
 */
export async function sendPrompt(prompt: string): Promise<void> {
  const { starting, alone } = useComposer.getState()
  const { attachments } = useAttachments.getState()
  if (starting || !prompt.trim()) return
  useComposer.setState((state) => ({ prompt: state.prompt || prompt, starting: true, refusal: undefined }))
  try {
    const files = await Promise.all(attachments.map(({ stored }) => stored))
    await flushTeam()
    const path = useTeam.getState().file?.path
    if (!path) return
    const { run } = useRun.getState()
    const contextId = isOutside(run) ? undefined : run?.contextId
    const { runId } = await api.runs.start({ path, prompt, files, contextId, agent: alone, alone: alone !== undefined })
    for (const attachment of attachments) detach(attachment)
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

/** Aims the composer at one agent, in a new conversation. It then works without its connections and its pipeline. */
export function tryAlone(agentId: string): void {
  useComposer.setState({ alone: agentId, refusal: undefined })
  showRun(null)
  showRightTab('run')
  requestAnimationFrame(() => document.querySelector<HTMLElement>('[data-composer]')?.focus())
}

export function aimAtTeam(): void {
  useComposer.setState({ alone: undefined })
}

useTeam.subscribe(({ file, doc }, before) => {
  const { alone } = useComposer.getState()
  if (alone !== undefined && (file?.path !== before.file?.path || !doc?.agents?.[alone])) aimAtTeam()
})
