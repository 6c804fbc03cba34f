import { useCallback, useEffect, useState } from 'react'
import type { Permission } from '../../agents/domain/tool-spec.ts'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { type Failure, failureOf } from '../run/use-action.ts'
import { editTeam, useTeam } from '../team/team-store.ts'
import { putTool, toolOf, withPermissions } from '../team/tool-edits.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { showError } from '../ui/toast.tsx'
import { type Operation, PermissionList } from './permission-list.tsx'
import { keepSecrets, SecretField, useToolSecrets } from './secrets.tsx'
import { ServerSummary } from './server-summary.tsx'
import { closeToolDialog, savedTool, showToolDialog } from './tool-commands.ts'
import { ToolFailure } from './tool-failure.tsx'
import styles from './tools.module.css'

/** Secrets that are typed and not yet kept, by server and name. */
type Typed = Record<string, Record<string, string>>

/** Starts each server, and lists its tools. */
export function ServersDialog({ ids }: { ids: string[] }) {
  const [typed, setTyped] = useState<Typed>({})
  const [failed, setFailed] = useState<Record<string, boolean>>({})
  const report = useCallback((id: string, hasFailed: boolean) => setFailed((now) => ({ ...now, [id]: hasFailed })), [])
  // A failure may be far down the list.
  const down = ids.length > 1 ? ids.filter((id) => failed[id]) : []

  async function keep(id: string) {
    await keepSecrets(id, Object.fromEntries(Object.entries(typed[id] ?? {}).filter(([, value]) => value.trim())))
    setTyped((now) => ({ ...now, [id]: {} }))
  }

  const finish = () => Promise.all(Object.keys(typed).map(keep)).then(closeToolDialog, showError)
  const footer = (
    <>
      <span className={styles.remark} data-failed={down.length > 0}>
        {down.length > 0
          ? `No tools from: ${down.join(', ')}. The cause is under its name.`
          : '“Ask” waits for your approval of each call.'}
      </span>
      <Button variant="primary" onClick={finish}>
        Done
      </Button>
    </>
  )
  return (
    <Dialog
      title="Choose tools"
      description="Names, descriptions and marks are the server’s own claims. Your choices hold for every agent that has it."
      widthPx={720}
      footer={footer}
      onClose={closeToolDialog}
    >
      {ids.map((id) => (
        <Server
          key={id}
          id={id}
          typed={typed[id] ?? {}}
          onType={(values) => setTyped({ ...typed, [id]: values })}
          keep={() => keep(id)}
          report={report}
        />
      ))}
    </Dialog>
  )
}

interface ServerProps {
  id: string
  typed: Record<string, string>
  onType: (typed: Record<string, string>) => void
  keep: () => Promise<void>
  report: (id: string, hasFailed: boolean) => void
}

function Server({ id, typed, onType, keep, report }: ServerProps) {
  const spec = useTeam(({ doc }) => toolOf(doc, id))
  const secrets = useToolSecrets(id)
  const [listing, setListing] = useState<{ operations?: Operation[]; failure?: Failure }>()
  const list = useCallback(async () => {
    setListing(undefined)
    try {
      setListing({ operations: await api.tools.operations(await savedTool(id)) })
    } catch (error) {
      setListing({ failure: failureOf(error) })
    }
  }, [id])
  useEffect(() => void list(), [list])
  useEffect(() => report(id, Boolean(listing?.failure)), [id, listing, report])
  if (spec?.kind !== 'mcp') return null

  const choose = (chosen: Record<string, Permission>) =>
    editTeam((doc) => putTool(doc, id, withPermissions(spec, chosen)))
  const hasTyped = Object.values(typed).some((value) => value.trim())
  return (
    <section className={styles.server} aria-label={id}>
      <div className={styles.inline}>
        <h3>{id}</h3>
        <Button size="small" onClick={() => showToolDialog({ step: 'set-up', kind: 'mcp', id })}>
          Change settings
        </Button>
        <Button size="small" disabled={!listing} onClick={() => keep().then(list, showError)}>
          {hasTyped ? 'Keep and try again' : listing?.failure ? 'Try again' : 'Refresh'}
        </Button>
      </div>
      <ServerSummary spec={spec} />
      {secrets.map((secret) => (
        <SecretField
          key={secret.name}
          label={secret.name}
          secret={secret}
          value={typed[secret.name] ?? ''}
          onChange={(value) => onType({ ...typed, [secret.name]: value })}
          onForget={() => keepSecrets(id, { [secret.name]: '' }).catch(showError)}
        />
      ))}
      {!listing && <Notice tone="info">{spec.command ? 'Starting…' : 'Connecting…'}</Notice>}
      <ToolFailure failure={listing?.failure} />
      {listing?.operations && <PermissionList spec={spec} operations={listing.operations} onChange={choose} />}
    </section>
  )
}
