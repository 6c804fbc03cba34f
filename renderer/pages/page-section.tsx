import { AppWindow, ShieldAlert, X } from 'lucide-react'
import { useState } from 'react'
import { AGENT_TOOL, type PageStatus } from '../../agents/domain/page.ts'
import { api } from '../api.ts'
import { type AgentProps, Section } from '../inspector/section.tsx'
import { Notice } from '../run/notice.tsx'
import { RefusalNotice } from '../run/refusal-notice.tsx'
import { useAction } from '../run/use-action.ts'
import { clip } from '../run/wording.ts'
import { agentOf, changeAgent } from '../team/agent-edits.ts'
import { editTeam, flushTeam, useTeam } from '../team/team-store.ts'
import { PermissionList } from '../tools/permission-list.tsx'
import { visible } from '../tools/tool-looks.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/field.tsx'
import { StateLabel } from '../ui/state.tsx'
import { DesktopOnly, useIsDesktop } from './desktop-only.tsx'
import { movePage, readPage } from './page-agent.ts'
import { ADDRESS_HINT } from './page-dialog.tsx'
import styles from './pages.module.css'
import { usePageStatus } from './use-page-status.ts'

const STATES = {
  closed: ['idle', 'Closed'],
  opening: ['working', 'Opening…'],
  open: ['completed', 'Open'],
} as const
const LISTED_SKILLS = 20

const words = (text: string) => visible(clip(text, 400))

export function PageSection({ id, agent, page }: AgentProps & { page: string }) {
  const desktop = useIsDesktop()
  const [status, setStatus] = usePageStatus(id, desktop)
  const { act, busy, failure } = useAction()
  const closing = useAction()
  const [look, label] = STATES[status.state]
  const refusal = failure ?? closing.failure

  async function ask(call: typeof api.pages.open) {
    await flushTeam()
    setStatus(await call({ path: useTeam.getState().file?.path ?? '', agent: id }))
  }

  const buttons = (
    <div className={styles.buttons}>
      <StateLabel state={look}>{label}</StateLabel>
      <Button size="small" icon={AppWindow} disabled={busy} onClick={() => act(() => ask(api.pages.open))}>
        Show
      </Button>
      <Button
        size="small"
        icon={X}
        title="Its open tasks fail"
        disabled={status.state === 'closed'}
        onClick={() => closing.act(() => ask(api.pages.close))}
      >
        Close
      </Button>
    </div>
  )
  return (
    <>
      <Section title="Web page" action={desktop && buttons}>
        <DesktopOnly />
        {refusal && status.state !== 'open' && <RefusalNotice refusal={refusal} />}
        {!refusal && status.reason && <Notice tone="info">{clip(status.reason, 400)}</Notice>}
        <AddressField key={page} id={id} page={page} />
        <p className={styles.trust}>
          <ShieldAlert size={14} aria-hidden />
          This channel does not authenticate the page. All its text is untrusted: its tools, its card and its answers.
        </p>
      </Section>
      {desktop && (
        <Section title="Its tools now">
          {status.state === 'open' ? (
            <div className={styles.tools}>
              <PermissionList
                spec={{ kind: 'mcp', permissions: agent.permissions }}
                operations={status.tools}
                onChange={(chosen) =>
                  editTeam((team) =>
                    changeAgent(team, id, { permissions: { ...agentOf(team, id)?.permissions, ...chosen } }),
                  )
                }
              />
              <p className={styles.quiet}>
                These bind your agents’ calls. The page’s own agent can do whatever the page can.
              </p>
            </div>
          ) : (
            <p className={styles.quiet}>Show the page to see its tools and its card.</p>
          )}
        </Section>
      )}
      {status.state === 'open' && <OwnAgent {...status} />}
    </>
  )
}

/** Saved when it is whole, since an address that is entered in the window counts as agreed to. */
function AddressField({ id, page }: { id: string; page: string }) {
  const [typed, setTyped] = useState(page)
  const { act, failure } = useAction()
  const save = () => act(async () => typed === page || editTeam((team) => movePage(team, id, readPage(typed))))
  return (
    <Field
      label="Address"
      hint={`${ADDRESS_HINT} A new one loses its lent model and allowed tools.`}
      error={failure && `${failure.message} Not saved.`}
    >
      <Input
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={save}
        onKeyDown={({ key }) => key === 'Enter' && save()}
      />
    </Field>
  )
}

function OwnAgent({ card, hasAgentTool }: PageStatus) {
  const ways = [card && 'over A2A', hasAgentTool && `as the tool ${AGENT_TOOL}`].filter(Boolean)
  return (
    <Section title="Its card">
      {card && (
        <div className={styles.card}>
          <strong>{words(card.name) || 'No name'}</strong>
          <p>{words(card.description)}</p>
          {card.skills.slice(0, LISTED_SKILLS).map(({ name, description }, index) => (
            <p key={index}>
              {words(name)} <span className={styles.quiet}>{words(description)}</span>
            </p>
          ))}
          {card.skills.length > LISTED_SKILLS && <p>And {card.skills.length - LISTED_SKILLS} more skills.</p>}
        </div>
      )}
      <p className={styles.quiet}>
        {!card && 'It has no card. '}
        {ways.length > 0 ? `Its agent answers ${ways.join(' and ')}.` : 'Every channel gives its raw tools.'}
      </p>
    </Section>
  )
}
