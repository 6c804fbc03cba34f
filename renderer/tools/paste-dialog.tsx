import { useMemo, useState } from 'react'
import { type PastedServer, parseMcpSettings } from '../../agents/domain/mcp-settings.ts'
import { messageOf } from '../../agents/domain/refusal.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { unlessEmpty, withFields } from '../team/fields.ts'
import { useTeam } from '../team/team-store.ts'
import { toolOf } from '../team/tool-edits.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Textarea } from '../ui/field.tsx'
import { keepSecrets, useWhereKept } from './secrets.tsx'
import { ServerSummary } from './server-summary.tsx'
import { closeToolDialog, setUpTools, showToolDialog } from './tool-commands.ts'
import { ToolFailure } from './tool-failure.tsx'
import styles from './tools.module.css'

const EXAMPLE = '{\n  "mcpServers": {\n    "notes": { "command": "node", "args": ["notes-server.js"] }\n  }\n}'

/** Adds MCP servers from pasted settings or, with an `id`, replaces that server's. */
export function PasteDialog({ id, agentId }: { id?: string; agentId?: string }) {
  // The team as it was, so that trying again after a failed save does not add each server a second time.
  const [doc] = useState(() => useTeam.getState().doc)
  const before = toolOf(doc, id ?? '')
  const [text, setText] = useState(() => {
    if (!id || !before) return ''
    const { kind, permissions, timeoutSeconds, ...settings } = before
    return JSON.stringify({ mcpServers: { [id]: settings } }, null, 2)
  })
  const [skipped, setSkipped] = useState<string[]>([])
  const { act, busy, failure } = useAction()
  const where = useWhereKept()

  const { servers = [], fault } = useMemo((): { servers?: PastedServer[]; fault?: string } => {
    if (!text.trim()) return {}
    try {
      const servers = parseMcpSettings(text, Object.keys(doc?.tools ?? {}))
      if (!id || !before) return { servers }
      if (servers.length > 1) return { fault: `Give the settings of one server, to replace those of “${id}”.` }
      return {
        servers: servers.map((server) => ({
          ...server,
          id,
          spec: withFields(server.spec, {
            permissions: unlessEmpty({ ...before.permissions, ...server.spec.permissions }),
            timeoutSeconds: before.timeoutSeconds,
          }),
        })),
      }
    } catch (error) {
      return { fault: messageOf(error) }
    }
  }, [text, doc, id, before])
  const chosen = servers.filter((server) => servers.length === 1 || !skipped.includes(server.id))
  const starts = chosen.some(({ spec }) => spec.command)

  async function add() {
    if (chosen.length === 0) return
    setUpTools(Object.fromEntries(chosen.map((server) => [server.id, server.spec])), agentId)
    for (const server of chosen) await keepSecrets(server.id, server.secrets)
    showToolDialog({ step: 'servers', ids: chosen.map((server) => server.id) })
  }

  const footer = (
    <>
      {starts && <span className={styles.remark}>A command runs with your rights on this computer.</span>}
      <Button onClick={closeToolDialog}>Cancel</Button>
      <Button variant="primary" disabled={busy || chosen.length === 0} onClick={() => act(add)}>
        {id ? 'Save' : 'Add'} and {starts ? 'start' : 'connect'}
      </Button>
    </>
  )
  return (
    // Enter on a checkbox must not start a command.
    <Dialog
      title={id ? `Change “${id}”` : 'Add MCP servers'}
      widthPx={680}
      footer={footer}
      onClose={closeToolDialog}
      onSubmit={() => undefined}
    >
      <Field
        label="Settings"
        hint="The “mcpServers” JSON from a server’s guide or from another program. Nothing starts yet."
        error={fault}
      >
        <Textarea
          className={styles.paste}
          spellCheck={false}
          placeholder={EXAMPLE}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      {servers.map(({ id, spec, secrets, notes }) => (
        <section key={id} className={styles.server} aria-label={id}>
          {servers.length === 1 ? (
            <h3>{id}</h3>
          ) : (
            <label className={styles.include}>
              <input
                type="checkbox"
                checked={!skipped.includes(id)}
                onChange={({ target }) =>
                  setSkipped(target.checked ? skipped.filter((other) => other !== id) : [...skipped, id])
                }
              />
              {id}
            </label>
          )}
          <ServerSummary spec={spec} />
          {Object.keys(secrets).length > 0 && (
            <p className={styles.note}>
              Secret: {Object.keys(secrets).join(', ')}. {where}
            </p>
          )}
          {notes.length > 0 && <Notice tone="info">{notes.join('\n')}</Notice>}
        </section>
      ))}
      <ToolFailure failure={failure} />
    </Dialog>
  )
}
