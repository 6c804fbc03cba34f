import { ArrowUp, Crosshair, MessageSquarePlus, Square } from 'lucide-react'
import { useEffect, useRef } from 'react'
import { hasEnded, isPaused } from '../../agents/domain/task-state.ts'
import { entryOf } from '../../agents/domain/team.ts'
import { api } from '../api.ts'
import { AttachButton, AttachedFiles, AttachProblems, attachPasted, useFileDrop } from '../files/attach.tsx'
import { FILE_LIMIT } from '../files/attachment-store.ts'
import { Chip } from '../files/file-chips.tsx'
import { isOutside } from '../serving/owner-waits.ts'
import { useSettings } from '../settings/settings-store.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { showError } from '../ui/toast.tsx'
import { useAgentName } from './agent-names.ts'
import styles from './composer.module.css'
import { aimAtTeam, dismissRefusal, sendPrompt, useComposer } from './composer-store.ts'
import { RefusalNotice } from './refusal-notice.tsx'
import { showRun, useRun } from './run-store.ts'
import { submitOnEnter } from './submit-on-enter.ts'
import { TypicalCost } from './typical-cost.tsx'
import { ignoreRepeatClick } from './wait-card.tsx'

export function Composer() {
  const { prompt, starting, alone } = useComposer()
  const dragging = useFileDrop()
  const runId = useRun(({ run }) => run?.runId)
  // A caller's run is no conversation of the user's, and does not hold up their prompt.
  const state = useRun(({ run }) => (isOutside(run) ? undefined : run?.state))
  const entry = useAgentName(useTeam(({ doc }) => alone ?? (doc && entryOf(doc)) ?? ''))
  const box = useRef<HTMLTextAreaElement>(null)
  const going = state !== undefined && !hasEnded(state)
  const idle = state ? 'Ask a follow-up…' : `Ask ${entry || 'the team'}…`
  const busy = state && isPaused(state) ? 'The run is waiting for you, above' : 'Write your next prompt…'

  function startAfresh() {
    showRun(null)
    box.current?.focus()
  }

  return (
    <div className={styles.foot} data-run-panel>
      <Refused />
      <AttachProblems />
      {!going && <TypicalCost alone={alone !== undefined} />}
      <form
        className={styles.composer}
        data-dragging={dragging || undefined}
        // Stop takes the place of Send, under the same pointer.
        onClickCapture={ignoreRepeatClick}
        onSubmit={(event) => {
          event.preventDefault()
          if (!going) void sendPrompt(prompt)
        }}
      >
        {alone !== undefined && (
          <div className={styles.aim}>
            <Chip
              icon={Crosshair}
              name={`${entry} alone`}
              removeLabel="Ask the whole team again"
              onRemove={aimAtTeam}
            />
          </div>
        )}
        <AttachedFiles className={styles.files} />
        <textarea
          ref={box}
          data-composer
          onPaste={attachPasted}
          aria-label="Prompt"
          placeholder={dragging ? `Drop to attach: up to ${FILE_LIMIT} a file` : going ? busy : idle}
          value={prompt}
          onChange={(event) => useComposer.setState({ prompt: event.target.value })}
          onKeyDown={submitOnEnter}
        />
        <div className={styles.actions}>
          <AttachButton />
          {runId ? (
            <Button
              variant="ghost"
              size="small"
              icon={MessageSquarePlus}
              className={styles.afresh}
              onClick={startAfresh}
            >
              <span>New conversation</span>
            </Button>
          ) : (
            <span className={styles.hint}>Shift+Enter for a new line</span>
          )}
          {going && runId ? (
            <Button key="stop" variant="danger" icon={Square} onClick={() => api.runs.stop({ runId }).catch(showError)}>
              Stop run
            </Button>
          ) : (
            <Button type="submit" variant="primary" icon={ArrowUp} disabled={starting || !prompt.trim()}>
              Send
            </Button>
          )}
        </div>
      </form>
    </div>
  )
}

function Refused() {
  const refusal = useComposer((state) => state.refusal)
  // A change to the team or the settings may be the remedy, and the refusal is then old news.
  useEffect(
    () =>
      useTeam.subscribe(
        (now, before) =>
          (now.doc !== before.doc || now.file?.consent.length !== before.file?.consent.length) && dismissRefusal(),
      ),
    [],
  )
  useEffect(() => useSettings.subscribe((now, before) => now.settings !== before.settings && dismissRefusal()), [])
  return refusal && <RefusalNotice refusal={refusal} />
}
