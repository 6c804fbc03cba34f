import { useState } from 'react'
import { type Caller, DEFAULT_TERMS } from '../../agents/domain/serving.ts'
import { agentName } from '../../agents/domain/team.ts'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { agentOf } from '../team/agent-edits.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, FieldRow, Input, Switch } from '../ui/field.tsx'
import { showError } from '../ui/toast.tsx'
import { wakeForCaller } from '../wallets/wake-runs.ts'
import { CopyLine } from './copy-line.tsx'
import { mcpSettings } from './mcp-settings.ts'
import { TOKEN_VARIABLE } from './sample-call.ts'
import styles from './serving.module.css'
import { type CallerDraft, callerDraft, readCaller } from './serving-drafts.ts'
import { useServedHere } from './serving-store.ts'

/** Adds a caller, or changes the one given. */
export function CallerDialog({ caller, onClose }: { caller?: Caller; onClose: () => void }) {
  const [draft, setDraft] = useState(() => callerDraft(caller ?? { name: '', ...DEFAULT_TERMS }))
  const [errors, setErrors] = useState<ReturnType<typeof readCaller>['errors']>({})
  const [token, setToken] = useState<string>()
  const { act, busy, failure } = useAction()
  if (token) return <TokenDialog name={draft.name.trim()} token={token} onClose={onClose} />

  function change(fields: Partial<CallerDraft>) {
    setDraft({ ...draft, ...fields })
    setErrors({})
  }

  async function save() {
    const { value, errors } = readCaller(draft)
    setErrors(errors)
    if (!value) return
    if (!caller) return setToken((await api.callers.add(value)).token)
    await api.callers.change(value)
    onClose()
    if (value.dailyBudgetNano > caller.dailyBudgetNano) await wakeForCaller(caller.name).catch(showError)
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={busy}>
        {caller ? 'Save' : 'Make a token'}
      </Button>
    </>
  )
  const title = caller ? `Change ${caller.name}` : 'Add a caller'
  return (
    <Dialog title={title} footer={footer} onClose={onClose} onSubmit={() => act(save)}>
      {!caller && (
        <Field label="Name" hint="Its calls and their cost are listed under it." error={errors.name}>
          <Input value={draft.name} onChange={(event) => change({ name: event.target.value })} />
        </Field>
      )}
      <FieldRow>
        <Field label="Daily budget ($)" hint="Past it, its calls wait for you." error={errors.dailyBudgetNano}>
          <Input
            inputMode="decimal"
            value={draft.dailyBudgetNano}
            onChange={(event) => change({ dailyBudgetNano: event.target.value })}
          />
        </Field>
        <Field label="Requests a second" error={errors.rate}>
          <Input
            inputMode="decimal"
            placeholder="No limit"
            value={draft.rate}
            onChange={(event) => change({ rate: event.target.value })}
          />
        </Field>
      </FieldRow>
      <Switch
        label="Every exposed agent"
        hint="Of whichever team is served. Turn it off to choose."
        checked={draft.agents === null}
        onChange={(all) => change({ agents: all ? null : (caller?.agents ?? []) })}
      />
      {draft.agents && (
        <AgentChoice chosen={draft.agents} before={caller?.agents ?? []} onChange={(agents) => change({ agents })} />
      )}
      {errors.agents && <Notice tone="danger">{errors.agents}</Notice>}
      <Switch
        label="Admin"
        hint="It may also change which agents delegate to which."
        checked={draft.admin}
        onChange={(admin) => change({ admin })}
      />
      {failure && <Notice tone="danger">{failure.message}</Notice>}
    </Dialog>
  )
}

interface AgentChoiceProps {
  chosen: string[]
  /** May name another team's agents, which must not be lost by an edit made here. */
  before: string[]
  onChange: (ids: string[]) => void
}

function AgentChoice({ chosen, before, onChange }: AgentChoiceProps) {
  const doc = useTeam((state) => state.doc)
  return (
    <fieldset className={styles.agents} aria-label="Agents that it may call">
      {[...new Set([...Object.keys(doc?.agents ?? {}), ...before])].map((id) => {
        const agent = agentOf(doc, id)
        const note = agent ? agent.expose === false && 'not exposed' : 'not in this team'
        return (
          <label key={id}>
            <input
              type="checkbox"
              checked={chosen.includes(id)}
              onChange={({ target }) => onChange(target.checked ? [...chosen, id] : chosen.filter((one) => one !== id))}
            />
            {agentName(id, agent)} {note && <span className={styles.quiet}>{note}</span>}
          </label>
        )
      })}
    </fieldset>
  )
}

function TokenDialog({ name, token, onClose }: { name: string; token: string; onClose: () => void }) {
  const here = useServedHere()
  const footer = (
    <Button type="submit" variant="primary">
      Done
    </Button>
  )
  return (
    <Dialog title={`${name}’s token`} widthPx={520} footer={footer} onClose={onClose} onSubmit={onClose}>
      <Notice tone="warn">Copy it now. Only its hash is kept, so it cannot be shown again.</Notice>
      <CopyLine label="Token" text={token} />
      <p className={styles.quiet}>
        It goes in the header <code>Authorization: Bearer …</code>. An agent’s curl line, in the Agent tab, reads it
        from <code>{TOKEN_VARIABLE}</code>.
      </p>
      {here && (
        <details className={styles.mcp}>
          <summary>Use it from an MCP client</summary>
          <CopyLine label="MCP settings" text={mcpSettings(here.url, token)} />
        </details>
      )}
    </Dialog>
  )
}
