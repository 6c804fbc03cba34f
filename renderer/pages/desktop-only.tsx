import { Notice } from '../run/notice.tsx'
import { useSession } from '../team/team-session.ts'

export function useIsDesktop(): boolean {
  return useSession(({ info }) => info?.host === 'desktop')
}

export function DesktopOnly() {
  if (useIsDesktop()) return null
  return (
    <Notice tone="warn">
      Web pages open only in the desktop app. You can edit this agent here, but no run can reach it.
    </Notice>
  )
}
