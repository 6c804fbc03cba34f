import { useEffect, useState } from 'react'
import type { PageStatus } from '../../agents/domain/page.ts'
import { api } from '../api.ts'
import { keepListening } from '../run/keep-listening.ts'
import { isUnsaved, useTeam } from '../team/team-store.ts'

const CLOSED: PageStatus = { state: 'closed', tools: [], hasAgentTool: false }

/** Asked for again each second, since a page registers and withdraws tools when it likes. */
export function usePageStatus(agent: string, enabled: boolean) {
  const path = useTeam(({ file }) => file?.path)
  const [status, setStatus] = useState(CLOSED)
  useEffect(() => {
    if (!path || !enabled) return
    const stop = new AbortController()
    void keepListening(async () => {
      if (isUnsaved(useTeam.getState())) return
      const now = await api.pages.status({ path, agent })
      if (!stop.signal.aborted) setStatus(now)
    }, stop.signal)
    return () => stop.abort()
  }, [path, agent, enabled])
  return [status, setStatus] as const
}
