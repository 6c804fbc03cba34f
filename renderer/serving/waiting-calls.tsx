import { PhoneIncoming } from 'lucide-react'
import { callerNameOf } from '../../agents/domain/serving.ts'
import styles from '../run/run-meter.module.css'
import { jumpToWaits } from '../run/run-meter.tsx'
import { showRun, useRun } from '../run/run-store.ts'
import { countOf, formatCount } from '../run/wording.ts'
import { Button } from '../ui/button.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { useCalls } from './calls-store.ts'

const LISTED = 20

/** Leads to the outside calls that wait for the owner, other than the one on show. */
export function WaitingCalls() {
  const shownRunId = useRun(({ run }) => run?.runId)
  const calls = useCalls(({ open }) => open).filter(({ needs, runId }) => needs && runId !== shownRunId)
  if (calls.length === 0) return null
  const trigger = (
    <Button className={styles.waiting} icon={PhoneIncoming}>
      {countOf(calls.length, 'call')} waiting
    </Button>
  )
  return (
    <Menu trigger={trigger}>
      {calls.slice(0, LISTED).map(({ runId, caller, prompt, needs }) => (
        <MenuItem
          key={runId}
          hint={needs}
          onClick={() => {
            showRun(runId)
            jumpToWaits()
          }}
        >
          {callerNameOf(caller)}: {prompt}
        </MenuItem>
      ))}
      {calls.length > LISTED && (
        <MenuItem disabled onClick={jumpToWaits}>
          {formatCount(calls.length - LISTED)} more follow as you answer these
        </MenuItem>
      )}
    </Menu>
  )
}
