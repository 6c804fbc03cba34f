import { type ChangeEvent, useState } from 'react'
import type { Caller, ServingStatus } from '../../agents/domain/serving.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { isSameValue } from '../team/fields.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, FieldRow, Input, Textarea } from '../ui/field.tsx'
import { CallerDialog } from './caller-dialog.tsx'
import { CallerList } from './caller-list.tsx'
import { CopyLine } from './copy-line.tsx'
import { mcpSettings } from './mcp-settings.ts'
import styles from './serving.module.css'
import { type OptionsDraft, optionsDraft, readOptions } from './serving-drafts.ts'
import { showServing, startServing, stopServing, useServedHere } from './serving-store.ts'

export function ServingDialog({ status: { now, options, fixed } }: { status: ServingStatus }) {
  const name = useTeam(({ doc }) => doc?.name)
  const here = useServedHere()
  const [typed, setTyped] = useState<OptionsDraft>()
  const [errors, setErrors] = useState<Partial<OptionsDraft>>({})
  const [editing, setEditing] = useState<{ caller?: Caller }>()
  const { act, busy, failure } = useAction()
  if (editing) return <CallerDialog caller={editing.caller} onClose={() => setEditing(undefined)} />

  const draft = typed ?? optionsDraft(options)
  const canStart = !fixed && name !== undefined && (!here || !isSameValue(draft, optionsDraft(options)))
  const bind = (field: keyof OptionsDraft) => ({
    value: draft[field],
    disabled: fixed,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => {
      setTyped({ ...draft, [field]: target.value })
      setErrors({})
    },
  })

  async function start() {
    const { value, errors } = readOptions(draft)
    setErrors(errors)
    if (!value) return
    await startServing(value)
    setTyped(undefined)
  }

  const footer = (
    <>
      {now && !fixed && (
        <Button variant="danger" className={styles.apart} disabled={busy} onClick={() => act(stopServing)}>
          Stop serving
        </Button>
      )}
      <Button onClick={() => showServing(false)}>{canStart ? 'Not now' : 'Done'}</Button>
      {canStart && (
        <Button type="submit" variant="primary" disabled={busy}>
          {here ? 'Apply' : now ? 'Serve this team instead' : 'Start serving'}
        </Button>
      )}
    </>
  )
  return (
    <Dialog
      title={`Serve ${name ?? 'a team'}`}
      description="Callers with a token can reach its exposed agents over A2A or MCP. Your wallets pay."
      widthPx={600}
      footer={footer}
      onClose={() => showServing(false)}
      onSubmit={() => canStart && act(start)}
    >
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      {now && !here && <Notice tone="warn">Another team is being served, from {now.path}.</Notice>}
      {fixed && <Notice tone="info">This server was started from the command line. Change or stop it there.</Notice>}
      {here && (
        <FieldRow>
          <CopyLine label="Address" text={here.url} />
          {here.grpcAddress && <CopyLine label="gRPC address" text={here.grpcAddress} />}
        </FieldRow>
      )}
      <FieldRow>
        <Field label="Port" hint={fixed ? undefined : 'On this machine only. 0 picks a free one.'} error={errors.port}>
          <Input inputMode="numeric" {...bind('port')} />
        </Field>
        <Field label="gRPC port" error={errors.grpcPort}>
          <Input inputMode="numeric" placeholder="No gRPC" {...bind('grpcPort')} />
        </Field>
      </FieldRow>
      <Field
        label="Allowed browser origins"
        hint="Web pages may call from these only, one on each line. Other programs need none."
        error={errors.allowOrigins}
      >
        <Textarea placeholder="None" spellCheck={false} {...bind('allowOrigins')} />
      </Field>
      {here && (
        <details className={styles.mcp}>
          <summary>Use it from an MCP client</summary>
          <CopyLine label="MCP settings" text={mcpSettings(here.url, 'TOKEN')} />
          <p className={styles.quiet}>
            Put a caller’s token in place of TOKEN. For a client that starts its servers itself, run{' '}
            <code>switchboard mcp TEAM --settings</code>.
          </p>
        </details>
      )}
      <CallerList onEdit={(caller) => setEditing({ caller })} />
    </Dialog>
  )
}
