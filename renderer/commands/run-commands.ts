import { ArrowUp, Crosshair, MessageSquare, MessageSquarePlus, Play, Square, X } from 'lucide-react'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { api } from '../api.ts'
import { leaveReplay, startReplay, useReplay } from '../replay/replay-store.ts'
import { sendPrompt, tryAlone, useComposer } from '../run/composer-store.ts'
import { showRun, useRun } from '../run/run-store.ts'
import { isOutside } from '../serving/owner-waits.ts'
import { focusPrompt } from '../shell/panels.ts'
import type { Command } from './command.ts'
import { canEdit, forOneAgent } from './conditions.ts'

const shownRunId = () => useRun.getState().run?.runId ?? ''
const isReplaying = () => Boolean(useReplay.getState().recording)

function isGoing(): boolean {
  const { run } = useRun.getState()
  return run !== null && !hasEnded(run.state) && !isReplaying()
}

export const WRITE_PROMPT: Command = {
  id: 'prompt',
  label: 'Write a prompt',
  icon: MessageSquare,
  keys: ['Mod+L'],
  enabled: canEdit,
  run: focusPrompt,
}
export const SEND: Command = {
  id: 'send',
  label: 'Send the prompt',
  icon: ArrowUp,
  // A caller's run does not hold up the user's prompt.
  enabled: () =>
    canEdit() && useComposer.getState().prompt.trim() !== '' && (!isGoing() || isOutside(useRun.getState().run)),
  run() {
    focusPrompt()
    return sendPrompt(useComposer.getState().prompt)
  },
}
export const STOP: Command = {
  id: 'stop',
  label: 'Stop the run',
  icon: Square,
  keys: ['Mod+.'],
  enabled: isGoing,
  run: () => api.runs.stop({ runId: shownRunId() }),
}
export const NEW_CONVERSATION: Command = {
  id: 'new-conversation',
  label: 'New conversation',
  icon: MessageSquarePlus,
  keys: ['Mod+Shift+L'],
  enabled: () => canEdit() && shownRunId() !== '',
  run() {
    showRun(null)
    focusPrompt()
  },
}
export const TRY_ALONE: Command = {
  id: 'try-alone',
  label: 'Try this agent alone',
  icon: Crosshair,
  ...forOneAgent(tryAlone),
}
export const REPLAY: Command = {
  id: 'replay',
  label: 'Replay the run',
  icon: Play,
  enabled: () => shownRunId() !== '' && !isGoing() && !isReplaying(),
  run: () => startReplay(shownRunId()),
}
export const LEAVE_REPLAY: Command = {
  id: 'leave-replay',
  label: 'Leave replay',
  icon: X,
  enabled: isReplaying,
  run: leaveReplay,
}
