import { useState } from 'react'
import { isSearch } from '../../agents/domain/tool-spec.ts'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { Choice } from '../settings/choice.tsx'
import { withFields } from '../team/fields.ts'
import { useSession } from '../team/team-session.ts'
import { useTeam } from '../team/team-store.ts'
import { toolOf, withPermissions } from '../team/tool-edits.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/field.tsx'
import { PermissionList } from './permission-list.tsx'
import { keepSecrets, SecretField, useToolSecrets } from './secrets.tsx'
import { closeToolDialog, freeToolId, savedTool, setUpTools } from './tool-commands.ts'
import { blankTool, finishTool, operationsOf, type PlainKind, type PlainTool, wantedId } from './tool-draft.ts'
import { ToolFailure } from './tool-failure.tsx'
import styles from './tools.module.css'

const TITLES: Record<PlainKind, string> = {
  tavily: 'Web search',
  searxng: 'Web search',
  fetch: 'Fetch pages',
  folder: 'Folder',
}
const SERVICES = [
  { value: 'tavily', label: 'Tavily' },
  { value: 'searxng', label: 'SearXNG' },
] as const

/** Sets up or changes any tool but an MCP server. */
export function ToolForm(props: { kind: PlainKind; id?: string; agentId?: string }) {
  const [id, setId] = useState(props.id)
  const [first] = useState((): PlainTool => {
    const spec = toolOf(useTeam.getState().doc, props.id ?? '')
    return spec && spec.kind !== 'mcp' ? spec : blankTool(props.kind)
  })
  const [draft, setDraft] = useState(first)
  const [key, setKey] = useState('')
  const [result, setResult] = useState<{ fault?: string; found?: string }>({})
  const [secret] = useToolSecrets(id)
  const canPick = useSession(({ info }) => info?.host === 'desktop')
  const { act, busy, failure, clear } = useAction()

  function change(next: PlainTool) {
    setDraft(next)
    setResult({})
    clear()
  }

  async function pick(folder: Extract<PlainTool, { kind: 'folder' }>) {
    const path = await api.tools.pickFolder({ path: useTeam.getState().file?.path ?? '' })
    if (path !== null) change({ ...folder, path })
  }

  async function save(next: 'close' | 'test') {
    const finished = finishTool(draft)
    if ('fault' in finished) return setResult(finished)
    const savedId = id ?? freeToolId(wantedId(finished.spec))
    setUpTools({ [savedId]: finished.spec }, props.agentId)
    setId(savedId)
    setResult({})
    const tool = await savedTool(savedId)
    if (draft.kind === 'tavily' && key.trim()) {
      const [slot] = await api.tools.secrets(tool)
      if (slot) await keepSecrets(savedId, { [slot.name]: key })
      setKey('')
    }
    if (next === 'close') closeToolDialog()
    else setResult({ found: await api.tools.test(tool) })
  }

  const footer = (
    <>
      <Button onClick={closeToolDialog}>{id === props.id ? 'Cancel' : 'Close'}</Button>
      {draft.kind !== 'fetch' && (
        <Button disabled={busy} onClick={() => act(() => save('test'))}>
          Save and test
        </Button>
      )}
      <Button type="submit" variant="primary" disabled={busy}>
        Save
      </Button>
    </>
  )
  return (
    <Dialog
      title={TITLES[draft.kind]}
      description={props.id && `A change holds for every agent that has “${props.id}”.`}
      widthPx={580}
      footer={footer}
      onClose={closeToolDialog}
      onSubmit={() => act(() => save('close'))}
    >
      {isSearch(draft) && (
        <Choice<PlainKind>
          label="Service"
          value={draft.kind}
          options={SERVICES}
          onChange={(kind) =>
            change(withFields(kind === first.kind ? first : blankTool(kind), { permissions: draft.permissions }))
          }
        />
      )}
      {draft.kind === 'tavily' && (
        <>
          {draft.baseUrl && <p className={styles.note}>The key is sent to {draft.baseUrl}.</p>}
          <SecretField
            label="Tavily key"
            secret={secret}
            value={key}
            onChange={setKey}
            onForget={() => id && secret && act(() => keepSecrets(id, { [secret.name]: '' }))}
          />
        </>
      )}
      {draft.kind === 'searxng' && (
        <Field label="Address" hint="The server must have “json” among its search formats." error={result.fault}>
          <Input
            inputMode="url"
            placeholder="http://localhost:8080"
            value={draft.url}
            onChange={(event) => change({ ...draft, url: event.target.value })}
          />
        </Field>
      )}
      {draft.kind === 'folder' && (
        <Field
          label="Path"
          hint="Absolute, or from the team file’s folder. No path or link leads out of it."
          error={result.fault}
        >
          <div className={styles.inline}>
            <Input
              placeholder="documents"
              value={draft.path}
              onChange={(event) => change({ ...draft, path: event.target.value })}
            />
            {canPick && <Button onClick={() => act(() => pick(draft))}>Choose…</Button>}
          </div>
        </Field>
      )}
      <PermissionList
        spec={draft}
        operations={operationsOf(draft.kind)}
        onChange={(chosen) => change(withPermissions(draft, chosen))}
      />
      {result.found && <Notice tone="ok">{result.found}</Notice>}
      <ToolFailure failure={failure} />
    </Dialog>
  )
}
