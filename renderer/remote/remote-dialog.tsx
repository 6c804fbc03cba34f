import { useState } from 'react'
import { Refusal } from '../../agents/domain/refusal.ts'
import type { CardReport } from '../../agents/domain/remote.ts'
import { Notice } from '../run/notice.tsx'
import { useAction } from '../run/use-action.ts'
import { useTypedSecret } from '../settings/use-typed-secret.ts'
import type { Point } from '../team/agent-edits.ts'
import { addAgents } from '../team/commands.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/field.tsx'
import { CardView } from './card-view.tsx'
import { inspectCard, saveEntry, showRemoteDialog, tokenSlot, useDirectory } from './directory-store.ts'
import styles from './remote.module.css'
import { readAddress, remoteAgent, tokenAddress, wordsOf } from './remote-agent.ts'
import { TokenField } from './token-field.tsx'

const NO_ADDRESS = 'Give an address such as https://agent.example.com, with no password in it.'
const close = () => showRemoteDialog(null)

export function RemoteDialog() {
  const adding = useDirectory((state) => state.adding)
  return adding && <AddRemote place={adding.place} />
}

function AddRemote({ place }: { place?: Point }) {
  const [typed, setTyped] = useState('')
  const [found, setFound] = useState<{ url: string; report: CardReport; endpoint?: string }>()
  const token = useTypedSecret()
  const { act, busy, failure, clear } = useAction()
  const url = readAddress(typed)
  const card = found?.url === url ? found : undefined
  const undecided = card?.report.mismatch && !card.endpoint

  async function lookUp() {
    if (!url) throw new Refusal('bad-input', NO_ADDRESS)
    // Some agents show their card only to a token.
    if (!card) await token.keep(tokenSlot(url))
    setFound({ endpoint: card?.endpoint, url, report: await inspectCard(url) })
  }

  async function save(onCanvas: boolean) {
    if (!card) return
    const { url, report, endpoint } = card
    const dialect = (report.chosen ?? report.interfaces[0])?.dialect ?? '1.0'
    const entry = { url, ...wordsOf(report, url), dialect, endpoint }
    await token.keep(tokenSlot(tokenAddress(url, endpoint)))
    await saveEntry(entry)
    const { id, agent } = remoteAgent(entry)
    if (onCanvas) addAgents({ agents: { [id]: agent } }, place)
    close()
  }

  const unready = busy || !card || Boolean(undecided)
  const footer = (
    <>
      {undecided && <span className={styles.remark}>Choose an address first.</span>}
      <Button onClick={close}>Cancel</Button>
      <Button disabled={unready} title="Keeps it in the palette" onClick={() => act(() => save(false))}>
        Save
      </Button>
      <Button variant="primary" disabled={unready} onClick={() => act(() => save(true))}>
        Save and add to the team
      </Button>
    </>
  )
  return (
    <Dialog title="Add a remote A2A agent" widthPx={600} footer={footer} onClose={close} onSubmit={() => act(lookUp)}>
      <Field label="Address" hint={card ? undefined : 'Its base address, or that of its card.'}>
        <div className={styles.inline}>
          <Input
            inputMode="url"
            placeholder="https://agent.example.com"
            value={typed}
            onChange={(event) => {
              setTyped(event.target.value)
              // A token typed for one agent must not go to another.
              token.setText('')
              clear()
            }}
          />
          <Button type="submit" disabled={busy}>
            {busy ? 'Asking…' : 'Show card'}
          </Button>
        </div>
      </Field>
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      {!card && url && failure && (
        <TokenField
          address={url}
          value={token.text}
          onChange={token.setText}
          action={<Button type="submit">Keep and ask again</Button>}
        />
      )}
      {card && (
        <CardView {...card} onEndpoint={(endpoint) => setFound({ ...card, endpoint })}>
          {!undecided && (
            <TokenField address={tokenAddress(card.url, card.endpoint)} value={token.text} onChange={token.setText} />
          )}
        </CardView>
      )}
    </Dialog>
  )
}
